// Creating a task, editing its fields, and notes.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { NewTask, TaskEdit } from '../inputs.ts';
import { TASK_DEFAULTS, type Task, withConditions, withValidState } from '../task.ts';
import { type Context, record } from './context.ts';
import { guardChange, guardClaim, guardNote, requirePerson } from './guards.ts';
import { atRest } from './lanes.ts';

export function newUid(): string {
  return randomBytes(8).toString('hex');
}

export function createTask(id: number, context: Context, input: NewTask): Task {
  const task: Task = {
    ...TASK_DEFAULTS,
    id,
    uid: newUid(),
    title: input.title,
    assignee: input.assignee ?? 'ai',
    epicId: input.epicId ?? null,
    isDraft: input.isDraft ?? false,
    review: input.review ?? false,
    labels: [...new Set(input.labels)],
    dependsOn: [...new Set(input.dependsOn)],
    createdAt: context.now,
    acceptance: withConditions([], input.acceptance ?? []),
    body: input.body ?? '',
    acceptanceError: false,
  };
  return record(task, context, 'create', 'Created.');
}

const EDITABLE = {
  title: 'title',
  body: 'description',
  assignee: 'assignee',
  epicId: 'epic',
  isDraft: 'draft',
  review: 'review',
  labels: 'labels',
  dependsOn: 'dependencies',
} as const;

function editList<T>(list: T[], add: T[] = [], remove: T[] = []): T[] {
  const removed = new Set(remove);
  return [...new Set([...list, ...add])].filter((item) => !removed.has(item));
}

export function editTask(task: Task, context: Context, edit: TaskEdit): Task {
  guardChange(task, context);
  if (task.review && edit.review === false) requirePerson(context, 'take a task out of review');
  const edited: Task = {
    ...task,
    title: edit.title ?? task.title,
    body: edit.body ?? task.body,
    assignee: edit.assignee ?? task.assignee,
    epicId: edit.epicId === undefined ? task.epicId : edit.epicId,
    isDraft: edit.isDraft ?? task.isDraft,
    review: edit.review ?? task.review,
    labels: editList(task.labels, edit.addLabels, edit.removeLabels),
    dependsOn: editList(task.dependsOn, edit.addDependsOn, edit.removeDependsOn),
  };
  const keys = Object.keys(EDITABLE) as Array<keyof typeof EDITABLE>;
  const changed = keys.filter((key) => !isDeepStrictEqual(task[key], edited[key]));
  if (changed.length === 0) return task;

  const isTakenFromAgents = edited.assignee === 'human' || (edited.isDraft && !task.isDraft);
  if (isTakenFromAgents) guardClaim(task, context);
  const reason = `Edited ${changed.map((key) => EDITABLE[key]).join(', ')}.`;
  return record(withValidState(isTakenFromAgents ? atRest(edited) : edited), context, 'edit', reason);
}

export function addNote(task: Task, context: Context, text: string): Task {
  guardNote(task, context);
  return record(task, context, undefined, text);
}
