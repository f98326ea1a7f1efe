// Landing, discarding and sending back: from the review, the Inbox or a card.

import { toBoardError } from '../../../model/errors.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { compareText } from '../../../model/time.ts';
import type { TaskView } from '../../../model/views.ts';
import { describeAbove, listTasks, tasksAbove, tasksBelow } from '../../../model/work/stage.ts';
import { followsDependencies } from '../../../model/work/state.ts';
import { plural } from '../../../text/numbers.ts';
import { loadOperations, refreshBoard, showTeam } from '../../actions/changes.ts';
import { sendBack } from '../../actions/task-forms.ts';
import { askForText, openMenu } from '../../dialogs/actions.ts';
import { inBackground, sessionOf } from '../../jobs/background.ts';
import { focusOf, selectedTask } from '../../state/focus.ts';
import type { State, Ui } from '../../state/state.ts';
import { distrustNextKey } from '../inbox/guard.ts';
import { leaveReview, openReview } from './opening.ts';
import { reviewState } from './state.ts';

/** Long enough to see that the screen shows something else than the key was meant for. */
const NOTICE_CHANGE_MILLISECONDS = 1000;

function setSettling(ui: Ui, id: number, verb: 'landing' | 'discarding' | undefined): void {
  const settling = new Map(ui.state.team.settling);
  if (verb) settling.set(id, verb);
  else settling.delete(id);
  showTeam(ui, { settling });
}

function moveOn(ui: Ui, id: number): void {
  if (ui.state.view !== 'review' || reviewState.of(ui.state).taskId !== id) return;
  leaveReview(ui);
  distrustNextKey(ui);
}

/** The task leaves the Inbox at once, and the next item follows while `work` goes on. */
async function settle<Result>(
  ui: Ui,
  id: number,
  verb: 'landing' | 'discarding',
  work: Promise<Result>,
): Promise<Result> {
  const { root } = ui.state.board;
  setSettling(ui, id, verb);
  moveOn(ui, id);
  try {
    return await inBackground(ui, `${verb === 'landing' ? 'Landing' : 'Discarding'} task ${id}`, work);
  } finally {
    if (!ui.leaving.signal.aborted && root === ui.state.board.root) {
      await refreshBoard(ui).catch(() => {});
      showTeam(ui, (await loadOperations()).readLocalWork(ui.state.board));
      setSettling(ui, id, undefined);
    }
  }
}

/** Resolves once the task that was landed last has its place in the line, or has failed to get one. */
let lastQueued: Promise<unknown> = Promise.resolve();

/** Tasks join the line in the order of the keys, so that work can follow the work that it is built on at once. */
function joinLine(ui: Ui, id: number, version: string): Promise<TaskView> {
  const [session, { signal }, earlier] = [sessionOf(ui), ui.leaving, lastQueued];
  let onQueued = (): void => {};
  lastQueued = new Promise<void>((resolve) => {
    onQueued = resolve;
  });
  return earlier
    .then(loadOperations)
    .then(({ landTask }) => landTask(session, id, { version, signal, onQueued }))
    .finally(onQueued);
}

/** The work that it is built on, and that nobody has told to land yet. */
function undecidedBelow({ board, team }: State, task: TaskSummary): number[] {
  const isApproved = (id: number): boolean => {
    const state = team.records.get(id)?.state;
    return team.settling.get(id) === 'landing' || Boolean(state && 'approval' in state && state.approval);
  };
  return followsDependencies(team.records.get(task.id)) ? tasksBelow(task, board).filter((id) => !isApproved(id)) : [];
}

async function landNow(ui: Ui, id: number, version: string): Promise<void> {
  // On the stack at once, so that a `u` while it lands doesn't take back the change before it.
  const undoable = { label: `Landed task ${id}.`, steps: [], landedId: id };
  const { undoStack } = ui;
  const forget = (): void => void (undoStack.includes(undoable) && undoStack.splice(undoStack.indexOf(undoable), 1));
  undoStack.push(undoable);
  try {
    const { landed, branch, submittedAt } = await settle(ui, id, 'landing', joinLine(ui, id, version));
    if (branch) forget();
    if (branch)
      return ui.say(`Task ${id}'s pull request ${submittedAt ? 'waits to be merged on GitHub' : 'was closed'}.`);
    const text = landed
      ? `Landed task ${id} on ${landed.into} as ${landed.commit.slice(0, 7)}.`
      : `Finished task ${id}, which changed no file.`;
    undoable.label = text;
    ui.say(text);
  } catch (error) {
    forget();
    const { code, message } = toBoardError(error);
    const [summary] = message.split('\n');
    if (code === 'check_failed' || code === 'land_conflict')
      return ui.say(`${summary} It has gone back to the agents.`, 'danger');
    if (code === 'land_blocked') return ui.say(`${summary} Clear that, then pick task ${id} in the Inbox.`, 'danger');
    if (code === 'not_trusted')
      return ui.say(`Task ${id} did not land. Approve its command in the Inbox first.`, 'danger');
    if (code !== 'request_changed') throw error;
    const isBusy = ui.state.dialog || focusOf(ui.state).isField || ui.state.view === 'review';
    if (!isBusy) await openReview(ui, id, { waitsBeforeLanding: NOTICE_CHANGE_MILLISECONDS });
    ui.say(`Task ${id} changed after it was shown, so it did not land. Read it again.`, 'danger');
  }
}

/** `version` is that of the work on the screen. Without one, nothing has been shown, and the review opens. */
export async function land(ui: Ui, task: TaskSummary, version: string | undefined): Promise<void> {
  const { id, uid } = task;
  if (ui.state.team.settling.has(id)) return;
  const below = undecidedBelow(ui.state, task);
  if (below.length > 0)
    return ui.say(`Task ${id} is built on other work. Land ${listTasks(below)} first.`, 'attention');
  if (!version) return openReview(ui, id, { waitsBeforeLanding: NOTICE_CHANGE_MILLISECONDS / 2 });
  const count = (await loadOperations()).unsentComments(ui.state.board.root, uid).length;
  const doubts = [
    count > 0 && `${plural(count, 'comment')} of yours ${count === 1 ? 'has' : 'have'} not been sent.`,
    !task.submittedAt && task.taskStatus !== 'done' && 'The task has not been submitted.',
  ].filter(Boolean);
  if (doubts.length === 0) return landNow(ui, id, version);
  const items = [
    { key: 'n', label: 'Not yet' },
    { key: 'L', label: 'Land it anyway', run: () => landNow(ui, id, version) },
  ];
  openMenu(ui, { title: `Land task ${id}?`, text: doubts.join(' '), items });
}

export async function landReviewed(ui: Ui): Promise<void> {
  const { review, landsFrom } = reviewState.of(ui.state);
  const task = selectedTask(ui.state);
  if (!task || !review || performance.now() < landsFrom)
    return ui.say('Not landed, since the diff has only just come up.', 'attention');
  await land(ui, task, review.version);
}

export function discard(ui: Ui): void {
  const task = selectedTask(ui.state);
  if (!task || ui.state.team.settling.has(task.id)) return;
  const { id } = task;
  const above = describeAbove(tasksAbove(id, ui.state.board, ui.state.team), 'discard');
  const text = `${task.title}\n\n${above && `${above}\n\n`}The task goes back to Todo with its ticks cleared, and its worktree is removed. All the work is first kept in git, under refs/agboard/.`;
  const run = async (reason?: string): Promise<void> => {
    const { discardTask } = await loadOperations();
    const { keptRef } = await settle(
      ui,
      id,
      'discarding',
      discardTask(sessionOf(ui), id, { signal: ui.leaving.signal, reason }),
    );
    const label = `Discarded the work on task ${id}.${keptRef ? ` It is kept as ${keptRef}.` : ''}`;
    ui.undoStack.push({ label, steps: [] });
    ui.say(label);
  };
  const form = {
    title: `Discard the work on task ${id}`,
    label: 'Reason',
    placeholder: 'What should the next try do differently?',
  };
  const askWhy = (): void => askForText(ui, form, (reason) => run(reason || undefined));
  const items = [
    { key: 'n', label: 'Keep it' },
    { key: 'y', label: 'Discard it', run: () => run() },
    { key: 'r', label: 'Discard it, and tell the next try why', run: askWhy },
  ];
  openMenu(ui, { title: `Discard the work on task ${id}?`, text, items });
}

export function sendBackReviewed(ui: Ui, key: string): Promise<void> {
  const { review, comments, taskId } = reviewState.of(ui.state);
  const drafts = comments.toSorted((left, right) => compareText(left.path, right.path) || left.from - right.from);
  return sendBack(ui, key, { shown: review, ...(review && { drafts }), onSent: () => moveOn(ui, taskId) });
}
