// Lists are undone an item at a time, so that what others added meanwhile stays.
import { isDeepStrictEqual as isSame } from 'node:util';
import { type Condition, type Task, withConditions } from '../task.ts';

/** A task on its way back. `dropped` holds the words that it loses, for the history to keep. */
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
  const isReworded = was?.text !== left.text;
  if (was ? isReworded && now.text !== left.text : !isSame(now, left)) {
    kept.push(`${now.id} has changed since`);
    return now;
  }
  if (isReworded) dropped.push(`${now.id} was: ${now.text}`);
  return (
    was && { id: now.id, text: isReworded ? was.text : now.text, done: was.done === left.done ? now.done : was.done }
  );
}

export function revertConditions(reversal: Reversal, before: Task, after: Task): void {
  if (isSame(before.acceptance, after.acceptance)) return;
  if (reversal.task.acceptanceError) {
    reversal.kept.push("its conditions can't be read");
    return;
  }
  let acceptance = reversal.task.acceptance.flatMap((now) => {
    const left = withId(after.acceptance, now.id);
    return left ? (revertCondition(now, withId(before.acceptance, now.id), left, reversal) ?? []) : now;
  });
  const removed = before.acceptance.filter(
    ({ id, text }) => !withId(after.acceptance, id) && withId(acceptance, id)?.text !== text,
  );
  // An ID may have been given out again meanwhile. Those that are free come back first, so that they keep theirs.
  const displaced = removed.filter(({ id }) => withId(acceptance, id));
  for (const condition of removed) {
    if (!displaced.includes(condition)) acceptance.splice(before.acceptance.indexOf(condition), 0, condition);
  }
  for (const { text, done } of displaced) {
    acceptance = withConditions(acceptance, [text]).map((each, index) =>
      index === acceptance.length ? { ...each, done } : each,
    );
  }
  reversal.task = { ...reversal.task, acceptance };
}
