// Taking back a person's change to a task, part by part. A part that has changed again since stays as it is.
import { isDeepStrictEqual as isSame } from 'node:util';
import { keysWith, PART_NAMES } from '../fields.ts';
import { pick } from '../records.ts';
import { type HistoryEntry, type Task, withValidState } from '../task.ts';
import { type Context, record } from './context.ts';
import { type Reversal, revertConditions, revertItems } from './undo-lists.ts';

type Step<T> = { before: T; after: T };

/** Undo asks the board before it restores an epic or a dependency, which may be gone by now. */
export type Surroundings = { hasEpic: (id: string) => boolean; mayDependOn: (id: number) => boolean };

const VALUE_KEYS = [...new Set(['title', 'body', ...keysWith('undo', 'value')] as const)];
const PLACE_KEYS = keysWith('undo', 'place');

const isSamePlace = (left: Task, right: Task): boolean => PLACE_KEYS.every((key) => isSame(left[key], right[key]));

/** The task is as it was then. The person may have made other changes meanwhile, if they took those back. */
export function isUntouchedSince(task: Task, then: Task): boolean {
  const later = task.history.slice(then.history.length);
  const isOwn = ({ actor, kind }: HistoryEntry): boolean => actor === 'human' && kind !== undefined;
  return later.every(isOwn) && isSame({ ...task, history: task.history.slice(0, then.history.length) }, then);
}

const hasEnded = ({ taskStatus, submittedAt }: Task): boolean => taskStatus === 'done' || submittedAt !== null;

/** Reopened work that an agent has taken up is no longer what was finished, even if the agent has let go of it. */
function isReworked(task: Task, { before, after }: Step<Task>): boolean {
  const isAgents = ({ actor, kind }: HistoryEntry): boolean => actor === 'ai' && kind !== undefined;
  return hasEnded(before) && !hasEnded(after) && task.history.slice(after.history.length).some(isAgents);
}

function revertPlace(reversal: Reversal, { before, after }: Step<Task>): void {
  if (isSamePlace(before, after)) return;
  if (!isSamePlace(reversal.task, after)) {
    reversal.kept.push('its lane or state has changed since');
    return;
  }
  reversal.task = { ...reversal.task, ...pick(before, [...PLACE_KEYS, ...keysWith('undo', 'withPlace')]) };
}

/** Whether the change would end a claim, a question or a submission. */
function interrupts(task: Task, changed: Task): boolean {
  const isHeld = task.claimedBy !== null || task.agentStatus !== 'idle';
  return (isHeld && changed.isDraft && !task.isDraft) || !isSamePlace(withValidState(changed), task);
}

function revertFields(
  reversal: Reversal,
  { before, after }: Step<Task>,
  board: Surroundings,
  hasMovedOn: boolean,
): void {
  for (const key of VALUE_KEYS) {
    const { task, kept, dropped } = reversal;
    if (isSame(before[key], after[key]) || isSame(task[key], before[key])) continue;
    const name = typeof task[key] === 'boolean' ? `${PART_NAMES[key]} mark` : PART_NAMES[key];
    const reverted = { ...task, [key]: before[key] };
    if (!isSame(task[key], after[key])) kept.push(`its ${name} has changed since`);
    else if (key === 'epicId' && before.epicId && !board.hasEpic(before.epicId))
      kept.push(`epic ${before.epicId} is gone`);
    else if (hasMovedOn && interrupts(task, reverted)) kept.push('an agent has worked on it since');
    else {
      reversal.task = reverted;
      if ((key === 'title' || key === 'body') && task[key]) dropped.push(`The ${name} was: ${task[key]}`);
    }
  }
}

function revertLists(reversal: Reversal, { before, after }: Step<Task>, board: Surroundings): void {
  const { task } = reversal;
  let reverted = task;
  for (const key of keysWith('undo', 'items')) {
    reverted = { ...reverted, [key]: revertItems<unknown>(task[key], before[key], after[key]) };
  }
  const refused = reverted.dependsOn.filter((id) => !task.dependsOn.includes(id) && !board.mayDependOn(id));
  reversal.kept.push(...refused.map((id) => `it can't depend on task ${id} any more`));
  reversal.task = { ...reverted, dependsOn: reverted.dependsOn.filter((id) => !refused.includes(id)) };
}

/** An agent that holds the task may have read the comment already, so it gets a comment that says otherwise. */
function retract(task: Task, context: Context, comment: HistoryEntry): Task {
  const isUnseen = task.claimedBy === null && task.agentStatus === 'idle' && isSame(task.history.at(-1), comment);
  if (isUnseen) return { ...task, history: task.history.slice(0, -1) };
  return record(task, context, undefined, `Retracted: ${comment.reason}`);
}

/** `kept` says why parts of the step stay, each as a clause. `task` is the very same object if all of it does. */
export function undoChange(
  task: Task,
  context: Context,
  step: Step<Task>,
  board: Surroundings,
): { task: Task; kept: string[] } {
  const { before, after } = step;
  const added = after.history.slice(before.history.length);
  // A send-back brings its comments on lines with it.
  const comments = added.filter(({ kind }) => kind === undefined);
  const retractComments = (from: Task): Task => comments.reduceRight((each, one) => retract(each, context, one), from);
  if (comments.length > 0 && comments.length === added.length) return { task: retractComments(task), kept: [] };
  if (isReworked(task, step)) return { task, kept: ['an agent has worked on it since'] };

  // Only an editor changes a task without a history entry.
  const entry = added.find(({ kind }) => kind !== undefined) ?? { kind: 'edit', reason: 'Edited its file.' };
  const reversal: Reversal = { task, kept: [], dropped: [] };
  if (entry.kind === 'answer') {
    if (!isUntouchedSince(task, after))
      return { task, kept: ['its answer may have been acted on. Add a comment instead'] };
    reversal.task = { ...task, ...pick(before, keysWith('undo', 'answers')) };
  }
  const hasMovedOn = !isSamePlace(task, after);
  revertPlace(reversal, step);
  revertFields(reversal, step, board, hasMovedOn);
  revertLists(reversal, step, board);
  // If the lane can't be restored, the conditions stay too: a Done task must keep its ticks, and a task that was
  // sent back must keep the condition that says why.
  if (!hasMovedOn || (isSamePlace(before, after) && !hasEnded(task))) revertConditions(reversal, before, after);
  else if (reversal.kept.length === 0 && !isSame(before.acceptance, after.acceptance)) {
    reversal.kept.push('its lane or state has changed since');
  }

  const { kept, dropped } = reversal;
  const reverted = withValidState(reversal.task);
  if (!hasMovedOn && !isSamePlace(before, after) && !isSamePlace(reverted, before))
    return { task, kept: ["it has changed since, so its claim, question or submission can't come back"] };
  if (isSame(reverted, task)) return { task, kept };
  const reason = [`${kept.length > 0 ? 'Partly undone' : 'Undone'}: ${entry.reason}`, ...dropped].join('\n');
  return { task: record(retractComments(reverted), context, 'undo', reason), kept };
}
