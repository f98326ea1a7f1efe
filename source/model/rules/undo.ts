// Taking back a person's change to a task, part by part. A part that has changed again since stays as it is.

import { isDeepStrictEqual as isSame } from 'node:util';
import { CONDITION_KEYS, keysWith, PART_NAMES, WORDING_KEYS } from '../fields.ts';
import { pick, recordOf } from '../records.ts';
import { type Condition, type HistoryEntry, nextConditionNumber, type Task, withValidState } from '../task.ts';
import { type Context, record } from './context.ts';

// Lists are undone an item at a time, so that what others added meanwhile stays.

/** An undo in progress. `kept` says why parts stay, and `dropped` holds removed words, for the history to keep. */
type Reversal = { task: Task; kept: string[]; dropped: string[] };

function revertItems<T>(items: T[], before: T[], after: T[]): T[] {
  const reverted = items.filter((item) => before.includes(item) || !after.includes(item));
  before.forEach((item, index) => {
    if (!after.includes(item) && !reverted.includes(item)) reverted.splice(index, 0, item);
  });
  return reverted;
}

const withId = (conditions: Condition[], id: string): Condition | undefined =>
  conditions.find((each) => each.id === id);

/** Undefined for a condition that the step added. */
function revertCondition(
  now: Condition,
  was: Condition | undefined,
  left: Condition,
  { kept, dropped }: Reversal,
): Condition | undefined {
  const reworded = WORDING_KEYS.filter((key) => !isSame(was?.[key], left[key]));
  if (was ? reworded.some((key) => !isSame(now[key], left[key])) : !isSame(now, left)) {
    kept.push(`${now.id} has changed since`);
    return now;
  }
  for (const key of reworded) {
    if (now[key]) dropped.push(`${key === 'text' ? now.id : `${now.id}'s ${key}`} was: ${now[key]}`);
  }
  return was && recordOf<Condition>(CONDITION_KEYS, (key) => (isSame(was[key], left[key]) ? now[key] : was[key]));
}

function revertConditions(reversal: Reversal, before: Task, after: Task): void {
  if (isSame(before.acceptance, after.acceptance)) return;
  if (reversal.task.acceptanceError) {
    reversal.kept.push("its conditions can't be read");
    return;
  }
  const acceptance = reversal.task.acceptance.flatMap((now) => {
    const left = withId(after.acceptance, now.id);
    return left ? (revertCondition(now, withId(before.acceptance, now.id), left, reversal) ?? []) : now;
  });
  const removed = before.acceptance.filter(
    ({ id, text }) => !withId(after.acceptance, id) && withId(acceptance, id)?.text !== text,
  );
  // An editor or a merge may have given an ID out again. Those that are free come back first, so that they keep theirs.
  const displaced = removed.filter(({ id }) => withId(acceptance, id));
  for (const condition of removed) {
    if (!displaced.includes(condition)) acceptance.splice(before.acceptance.indexOf(condition), 0, condition);
  }
  for (const condition of displaced)
    acceptance.push({ ...condition, id: `AC-${nextConditionNumber({ ...reversal.task, acceptance })}` });
  const { task } = reversal;
  const nextConditionId =
    task.nextConditionId === after.nextConditionId ? before.nextConditionId : task.nextConditionId;
  reversal.task = { ...task, acceptance, nextConditionId };
}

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
