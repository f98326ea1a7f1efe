// Taking back a person's change to a task, part by part. A part that has changed again since stays as it is.
import { isDeepStrictEqual as isSame } from 'node:util';
import { type HistoryEntry, STATE_KEYS, type Task, withValidState } from '../task.ts';
import { type Context, record } from './context.ts';
import { type Reversal, revertConditions, revertItems } from './undo-lists.ts';

type Step<T> = { before: T; after: T };

/** What a reference that comes back needs of the rest of the board. */
export type Surroundings = { hasEpic: (id: string) => boolean; mayDependOn: (id: number) => boolean };

const FIELD_NAMES = {
  title: 'title',
  body: 'description',
  assignee: 'assignee',
  epicId: 'epic',
  isDraft: 'draft mark',
  review: 'review mark',
} as const;

const PLACE_KEYS = [...STATE_KEYS, 'archivedAt'] as const;

const isSamePlace = (left: Task, right: Task): boolean => PLACE_KEYS.every((key) => isSame(left[key], right[key]));

/** The task is as it was then. The person may have made other changes meanwhile, if they took those back. */
export function isUntouchedSince(task: Task, then: Task): boolean {
  const later = task.history.slice(then.history.length);
  const isOwn = ({ actor, kind }: HistoryEntry): boolean => actor === 'human' && kind !== undefined;
  return later.every(isOwn) && isSame({ ...task, history: task.history.slice(0, then.history.length) }, then);
}

function revertPlace(reversal: Reversal, { before, after }: Step<Task>): void {
  if (isSamePlace(before, after) || isSamePlace(reversal.task, before)) return;
  if (!isSamePlace(reversal.task, after)) {
    reversal.kept.push('its lane or state has changed since');
    return;
  }
  const keys = [...PLACE_KEYS, 'startedAt', 'taskStatusChangedAt'] as const;
  reversal.task = { ...reversal.task, ...Object.fromEntries(keys.map((key) => [key, before[key]])) };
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
  for (const key of Object.keys(FIELD_NAMES) as Array<keyof typeof FIELD_NAMES>) {
    const { task, kept, dropped } = reversal;
    if (before[key] === after[key] || task[key] === before[key]) continue;
    const reverted = { ...task, [key]: before[key] };
    if (task[key] !== after[key]) kept.push(`its ${FIELD_NAMES[key]} has changed since`);
    else if (key === 'epicId' && before.epicId && !board.hasEpic(before.epicId))
      kept.push(`epic ${before.epicId} is gone`);
    else if (hasMovedOn && interrupts(task, reverted)) kept.push('an agent has worked on it since');
    else {
      reversal.task = reverted;
      if ((key === 'title' || key === 'body') && task[key]) dropped.push(`The ${FIELD_NAMES[key]} was: ${task[key]}`);
    }
  }
}

function revertReferences(reversal: Reversal, { before, after }: Step<Task>, board: Surroundings): void {
  const { task } = reversal;
  const dependsOn = revertItems(task.dependsOn, before.dependsOn, after.dependsOn);
  const refused = dependsOn.filter((id) => !task.dependsOn.includes(id) && !board.mayDependOn(id));
  reversal.kept.push(...refused.map((id) => `it can't depend on task ${id} any more`));
  reversal.task = {
    ...task,
    labels: revertItems(task.labels, before.labels, after.labels),
    dependsOn: dependsOn.filter((id) => !refused.includes(id)),
  };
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
  if (isSame(before, after)) return { task, kept: [] };
  // Only an editor changes a task without a history entry.
  const entry = after.history[before.history.length] ?? { at: context.now, kind: 'edit', reason: 'Edited its file.' };
  if (entry.kind === undefined) return { task: retract(task, context, entry), kept: [] };

  const reversal: Reversal = { task, kept: [], dropped: [] };
  if (entry.kind === 'answer') {
    if (!isUntouchedSince(task, after))
      return { task, kept: ['its answer may have been acted on. Add a comment instead'] };
    reversal.task = { ...task, requestAnswers: before.requestAnswers };
  }
  const hasMovedOn = !isSamePlace(task, after);
  revertPlace(reversal, step);
  revertFields(reversal, step, board, hasMovedOn);
  revertReferences(reversal, step, board);
  // A lane that stays keeps the conditions that explain it: those it finished on, or the reason it came back for.
  const hasEnded = task.taskStatus === 'done' || task.submittedAt !== null;
  if (!hasMovedOn || (isSamePlace(before, after) && !hasEnded)) revertConditions(reversal, before, after);
  else if (reversal.kept.length === 0 && !isSame(before.acceptance, after.acceptance)) {
    reversal.kept.push('its lane or state has changed since');
  }

  const { kept, dropped } = reversal;
  const reverted = withValidState(reversal.task);
  if (isSame(reverted, task)) return { task, kept };
  const reason = [`${kept.length > 0 ? 'Partly undone' : 'Undone'}: ${entry.reason}`, ...dropped].join('\n');
  return { task: record(reverted, context, 'undo', reason), kept };
}
