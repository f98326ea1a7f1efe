// Lists are undone an item at a time, so that what others added meanwhile stays.
import { isDeepStrictEqual as isSame } from 'node:util';
import { CONDITION_KEYS, WORDING_KEYS } from '../fields.ts';
import { recordOf } from '../records.ts';
import { type Condition, nextConditionNumber, type Task } from '../task.ts';

/** An undo in progress. `kept` says why parts stay, and `dropped` holds removed words, for the history to keep. */
export type Reversal = { task: Task; kept: string[]; dropped: string[] };

export function revertItems<T>(items: T[], before: T[], after: T[]): T[] {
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

export function revertConditions(reversal: Reversal, before: Task, after: Task): void {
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
