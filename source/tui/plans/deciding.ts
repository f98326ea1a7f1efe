// Reading a plan, and approving, revising or discarding it.

import { isDeepStrictEqual } from 'node:util';
import { draftsOf } from '../../model/plans/drafts.ts';
import { plural } from '../../text/numbers.ts';
import { change, loadOperations } from '../actions/changes.ts';
import { revealTask, showView } from '../actions/navigation.ts';
import { askForText, confirm } from '../dialogs/actions.ts';
import { sessionOf } from '../jobs/background.ts';
import { resetSelection, selectId } from '../state/focus.ts';
import type { Ui } from '../state/state.ts';
import { offerTeam } from '../views/agents/team/starting.ts';
import { teamsOf } from '../views/agents/team/state.ts';
import { EPIC_LIST, epicsState, MEMBER_LIST } from '../views/epics/state.ts';
import { distrustNextKey } from '../views/inbox/guard.ts';
import { hasUnreadPart, isReadToEnd } from '../views/inbox/settling.ts';
import { INBOX_LIST, selectedInboxItem } from '../views/inbox/state.ts';
import { planState, selectedPlan } from './state.ts';

export function showInInbox(ui: Ui, id: number): void {
  showView(ui, 'inbox');
  ui.update(selectId(ui.state, INBOX_LIST, id));
}

/** Runs after every action in the Inbox. */
export async function loadProposal(ui: Ui): Promise<void> {
  const task = selectedInboxItem(ui.state)?.task;
  if (!task?.plan || !task.submittedAt) return;
  const { commandsIn, readProposal } = await loadOperations();
  const [{ board }, { read }] = [ui.state, planState.of(ui.state)];
  if (read?.id === task.id && read.board === board) return;
  const proposal = readProposal(board, task);
  const isSame = read?.id === task.id && isDeepStrictEqual(commandsIn(read.proposal.tasks), commandsIn(proposal.tasks));
  if (read?.id === task.id && !isSame) distrustNextKey(ui);
  planState.update(ui, { read: { id: task.id, board, proposal, isShown: isSame && read.isShown } });
}

export async function noteShownProposal(ui: Ui): Promise<void> {
  const [task, { read }] = [selectedInboxItem(ui.state)?.task, planState.of(ui.state)];
  if (!read || read.isShown || read.id !== task?.id || !task.submittedAt || !isReadToEnd(ui.state)) return;
  if (ui.state.dialog || ui.state.opened.length > 0 || !ui.state.loaded) return;
  const { noteShown, withApproval } = await loadOperations();
  noteShown(withApproval(sessionOf(ui)), task, read.proposal);
  planState.update(ui, { read: { ...read, isShown: true } });
}

export function openWaves(ui: Ui): void {
  const epicId = selectedPlan(ui.state)?.plan?.epicId ?? '';
  if (!ui.state.board.epics.has(epicId)) {
    ui.say('This plan has no tasks left.', 'muted');
    return;
  }
  showView(ui, 'epics');
  ui.update(selectId(ui.state, EPIC_LIST, epicId));
  resetSelection(ui, MEMBER_LIST);
  epicsState.update(ui, { pane: 'members' });
}

/** The Inbox alone shows all the commands, so from anywhere else an unread plan comes up there first. */
export async function approvePlan(ui: Ui): Promise<void> {
  const task = selectedPlan(ui.state);
  if (!task) return;
  const { commandsIn, readProposal, withApproval } = await loadOperations();
  const { read } = planState.of(ui.state);
  const commands = commandsIn(readProposal(ui.state.board, task).tasks);
  const shown = read?.id === task.id && read.isShown ? commandsIn(read.proposal.tasks) : [];
  const isInInbox = selectedInboxItem(ui.state)?.id === task.id && ui.state.opened.length === 0;
  if (isInInbox && hasUnreadPart(ui)) return;
  if (!isInInbox && (ui.state.view !== 'epics' || !commands.every((each) => shown.includes(each)))) {
    showInInbox(ui, task.id);
    distrustNextKey(ui);
    return ui.say('Read the plan and its commands, then press y again.', 'attention');
  }
  const { turn } = ui;
  let released: number[] = [];
  await change(ui, async ({ operations, session, record }) => {
    const step = await operations.moveTask(withApproval(session), task.id, 'done');
    record(step);
    released = step.released?.map(({ after }) => after.id) ?? [];
    return `Approved the plan, and released ${plural(released.length, 'task')}.`;
  });
  if (!released[0] || ui.turn !== turn) return;
  // The Board's selection would follow the planning task into Done, away from the work.
  revealTask(ui, released[0]);
  if (teamsOf(ui.state).length === 0) await offerTeam(ui);
}

export function revisePlan(ui: Ui): void {
  const id = selectedPlan(ui.state)?.id ?? 0;
  const send = async (reason: string): Promise<void> => {
    const { turn } = ui;
    await change(ui, async ({ operations, session, record }) => {
      record(await operations.sendBackTask(session, id, { reason }));
      return 'Sent the plan back. Your edits are kept.';
    });
    planState.update(ui, { awaited: id });
    if (ui.turn === turn && ui.state.team.runners.length > 0 && !ui.state.board.open.get(id)?.submittedAt)
      showView(ui, 'agents');
  };
  askForText(
    ui,
    { title: `Revise the plan of task ${id}`, label: 'Change', placeholder: 'What should be different?' },
    send,
  );
}

export function discardPlan(ui: Ui): void {
  const task = selectedPlan(ui.state);
  if (!task) return;
  const text = `Its ${plural(draftsOf(task, ui.state.board).length, 'draft')} and their epic are removed, but for tasks that you added. Undo can’t bring them back.`;
  const run = (): Promise<void> =>
    change(ui, async ({ operations, session }) => {
      const { removed } = await operations.discardPlan(session, task.id);
      return `Discarded the plan, and removed ${plural(removed.length, 'draft')}.`;
    });
  confirm(ui, `Discard the plan of task ${task.id}?`, text, { label: 'Discard it', run });
}
