// What a person changed in a form, laid over whatever others wrote to the task while the form was open.
import { distance } from 'fastest-levenshtein';
import type { NewTask, TaskEdit } from '../model/requests/inputs.ts';
import { addConditions, removeConditions, rewordCondition } from '../model/rules/conditions.ts';
import { type Context, record } from '../model/rules/context.ts';
import type { Condition, Task } from '../model/task.ts';
import { onOneLine } from '../text/escape.ts';
import { mergeText } from './lines.ts';

/** `opened` is the task as the form showed it. `changes` has only the fields that were changed, each in full. */
export type Revision = { opened: Task; changes: Partial<NewTask> };

/** A line counts as a rewording of a condition if at most this share of the letters differs. */
const MOST_REWORDED = 0.5;

const without = <T>(list: T[], others: T[]): T[] => list.filter((item) => !others.includes(item));

export function fieldEdits(task: Task, { opened, changes }: Revision): TaskEdit {
  const { acceptance: _, body, labels = opened.labels, dependsOn = opened.dependsOn, ...values } = changes;
  return {
    ...values,
    ...(body !== undefined && { body: mergeText(opened.body, task.body, body) }),
    addLabels: without(labels, opened.labels),
    removeLabels: without(opened.labels, labels),
    addDependsOn: without(dependsOn, opened.dependsOn),
    removeDependsOn: without(opened.dependsOn, dependsOn),
  };
}

/** Saving the form overwrites a title that someone set meanwhile, so that title is kept in the history. */
export function keepOverwrittenTitle(task: Task, context: Context, { opened, changes }: Revision): Task {
  const isOverwritten = changes.title !== undefined && ![opened.title, changes.title].includes(task.title);
  return isOverwritten ? record(task, context, 'edit', `The title was: ${task.title}`) : task;
}

/**
 * Pairs each removed condition with the new line most like it. A ticked one needs a close match, so that no other work
 * inherits its tick.
 */
function rewordings(before: Condition[], lines: string[], gone: Condition[], fresh: string[]): Map<Condition, string> {
  const pairs = gone.flatMap((condition) =>
    fresh.map((text) => ({
      condition,
      text,
      change: distance(condition.text, text) / Math.max(condition.text.length, text.length),
      isInPlace: lines[before.indexOf(condition)] === text,
    })),
  );
  const reworded = new Map<Condition, string>();
  for (const { condition, text, change, isInPlace } of pairs.sort((left, right) => left.change - right.change)) {
    const isFree = !reworded.has(condition) && ![...reworded.values()].includes(text);
    if (isFree && (change <= MOST_REWORDED || (isInPlace && !condition.done))) reworded.set(condition, text);
  }
  return reworded;
}

/** A condition that someone else has reworded meanwhile stays, and the person's wording is added beside it. */
export function reviseConditions(task: Task, context: Context, { opened, changes }: Revision): Task {
  const lines = changes.acceptance;
  if (!lines) return task;
  const isIntact = ({ id, text }: Condition): boolean =>
    task.acceptance.some((each) => each.id === id && each.text === text);
  const gone = opened.acceptance.filter((each) => !lines.includes(onOneLine(each.text)) && isIntact(each));
  const known = [...opened.acceptance, ...task.acceptance].map(({ text }) => onOneLine(text));
  const fresh = without(lines, known);
  const reworded = rewordings(opened.acceptance, lines, gone, fresh);
  // Conditions are added before any is removed, so that a new one never reuses a removed one's ID.
  let revised = addConditions(task, context, without(fresh, [...reworded.values()]));
  for (const [{ id }, text] of reworded) revised = rewordCondition(revised, context, id, text);
  const removed = without(gone, [...reworded.keys()]).map(({ id }) => id);
  return removed.length > 0 ? removeConditions(revised, context, removed) : revised;
}
