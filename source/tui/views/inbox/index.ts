import type { Board } from '../../../model/board.ts';
import { loadSelectedTask } from '../../actions/loading.ts';
import { loadProposal, noteShownProposal } from '../../plans/deciding.ts';
import { followPlanner, noticeMissingPlanner } from '../../plans/starting.ts';
import { resetSelection } from '../../state/focus.ts';
import type { State, Ui, View } from '../../state/state.ts';
import { agentsOf } from '../../state/team.ts';
import { ANSWER, INBOX, putNoteBack, rescueNote, unsentNotes } from './answering.ts';
import { noteShownItem } from './guard.ts';
import { InboxView } from './inbox-view.tsx';
import { INBOX_KEYS } from './keys.ts';
import { loadFailureLog } from './settling.ts';
import { INBOX_LIST, inboxState, leaveItem, ownInboxOf, selectedInboxItem } from './state.ts';

function announce(ui: Ui, text: string): void {
  ui.host.notify(text);
  if (ui.state.view !== 'inbox' && !ui.state.dialog) ui.say(text, 'attention');
}

function announceQuestions(ui: Ui, before: Board): void {
  const asked = ownInboxOf(ui.state).findLast(({ kind, task }) => {
    if (kind !== 'question') return false;
    const was = before.tasks.get(task.id);
    return (
      task.agentStatus === 'pending' &&
      (was?.agentStatus !== 'pending' || was.pendingRequestId !== task.pendingRequestId)
    );
  })?.task;
  if (!asked || asked.isSample) return;
  announce(ui, `${asked.claimedBy ?? 'An agent'} asks about task ${asked.id}: ${asked.question ?? asked.title}`);
}

function announcePermissions(ui: Ui, before: State): void {
  const known = agentsOf(before.team).map(({ permission }) => permission?.id);
  const agent = agentsOf(ui.state.team).find(({ permission }) => permission && !known.includes(permission.id));
  if (agent) announce(ui, `${agent.name} asks to use ${agent.permission?.tool} for task ${agent.taskId}.`);
}

function announceRedTargets(ui: Ui, before: State): void {
  const red = ui.state.team.redTargets.find(({ into }) => !before.team.redTargets.some((each) => each.into === into));
  if (red && before.team.runners.length > 0) announce(ui, `${red.into} fails its check, so no new task starts.`);
}

/** The Inbox opens on its most urgent item. A diff is opened from an item, and Esc returns to that one. */
function forgetPlace(ui: Ui): void {
  leaveItem(ui);
  if (ui.state.view !== 'inbox' && ui.state.view !== 'review') resetSelection(ui, INBOX_LIST);
}

export const inboxView: View = {
  name: 'inbox',
  tab: 'Inbox',
  Component: InboxView,
  panes: [INBOX, ANSWER],
  focus: (state) => (inboxState.of(state).answering ? ANSWER : INBOX),
  keys: INBOX_KEYS,
  detailBeside: 'never',
  async load(ui) {
    await loadProposal(ui);
    noteShownItem(ui);
    await loadSelectedTask(ui);
    loadFailureLog(ui);
    await noteShownProposal(ui);
  },
  unsent: { list: unsentNotes, putBack: putNoteBack },
  onSwitchView: forgetPlace,
  onTeamChange(ui, before) {
    announcePermissions(ui, before);
    announceRedTargets(ui, before);
    followPlanner(ui, before);
  },
  onBoardChange(ui, before) {
    const id = selectedInboxItem(before)?.id;
    rescueNote(ui);
    if (selectedInboxItem(ui.state)?.id !== id) inboxState.update(ui, { top: 0 });
    if (ui.state.board.root !== before.board.root) return;
    announceQuestions(ui, before.board);
    noticeMissingPlanner(ui, before);
    followPlanner(ui, before);
  },
};
