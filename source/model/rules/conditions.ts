import { BoardError } from '../errors.ts';
import { type Condition, type Task, withConditions, withRemainingConditions } from '../task.ts';
import { type Context, record } from './context.ts';
import { guardChange, guardClaim, refuseUnreadableConditions, requirePerson } from './guards.ts';

function guardConditions(task: Task, context: Context, ids: string[] = []): void {
  guardChange(task, context);
  refuseUnreadableConditions(task, 'file_invalid');
  const known = task.acceptance.map((condition) => condition.id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown) {
    const reason =
      known.length > 0 ? `It has ${known.join(', ')}.` : `Add one with \`agboard ac add ${task.id} TEXT\`.`;
    throw new BoardError('invalid_value', `Task ${task.id} has no condition ${unknown}.`, reason);
  }
}

const listIds = (conditions: Condition[]): string => conditions.map(({ id }) => id).join(', ');

// A submitted task with work left to do is not waiting for review any more.
export function addConditions(task: Task, context: Context, texts: string[], check?: string): Task {
  guardConditions(task, context);
  if (texts.length === 0) return task;
  const extended = withConditions(task, texts);
  const acceptance = extended.map((each, index) =>
    check && index >= task.acceptance.length ? { ...each, check } : each,
  );
  const reason = `Added ${listIds(acceptance.slice(task.acceptance.length))}.`;
  return record({ ...task, acceptance, submittedAt: null }, context, 'ac', reason);
}

export function tickConditions(task: Task, context: Context, ids: string[], done: boolean): Task {
  guardConditions(task, context, ids);
  const changed = task.acceptance.filter((condition) => ids.includes(condition.id) && condition.done !== done);
  if (changed.length === 0) return task;
  const acceptance = task.acceptance.map((each) => (changed.includes(each) ? { ...each, done } : each));
  // The last tick finishes the task, which another agent's claim forbids.
  if (acceptance.every((condition) => condition.done)) guardClaim(task, context);
  const reason = `${done ? 'Checked' : 'Unchecked'} ${listIds(changed)}.`;
  return record({ ...task, acceptance, submittedAt: done ? task.submittedAt : null }, context, 'ac', reason);
}

export function removeConditions(task: Task, context: Context, ids: string[]): Task {
  guardConditions(task, context, ids);
  if (task.taskStatus === 'doing') requirePerson(context, 'remove a condition from a task in Doing');
  const removed = task.acceptance.filter((condition) => ids.includes(condition.id));
  if (removed.length === 0) return task;
  if (removed.some(({ check }) => check)) requirePerson(context, 'remove a condition that a command verifies');
  const acceptance = task.acceptance.filter((condition) => !removed.includes(condition));
  const reason = `Removed ${removed.map(({ id, text }) => `${id}: ${text}`).join('; ')}`;
  return record(withRemainingConditions(task, acceptance), context, 'ac', reason);
}

export function rewordCondition(task: Task, context: Context, id: string, text: string): Task {
  guardConditions(task, context, [id]);
  if (task.taskStatus === 'doing') requirePerson(context, 'reword a condition of a task in Doing');
  if (task.acceptance.some((condition) => condition.id === id && condition.text === text)) return task;
  const acceptance = task.acceptance.map((condition) => (condition.id === id ? { ...condition, text } : condition));
  return record({ ...task, acceptance }, context, 'ac', `Reworded ${id}.`);
}
