// Creating a task, editing its fields, and notes.
import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { foldForSearch } from '../../text/fold.ts';
import { PART_NAMES } from '../fields.ts';
import { withoutUndefined } from '../records.ts';
import type { NewTask, TaskEdit } from '../requests/inputs.ts';
import { type NewCondition, TASK_DEFAULTS, type Task, withConditions, withValidState } from '../task.ts';
import { type Context, record } from './context.ts';
import { guardChange, guardClaim, guardNote, requirePerson } from './guards.ts';
import { atRest } from './lanes.ts';

export function newUid(): string {
  return randomBytes(8).toString('hex');
}

export type TaskContent = Omit<NewTask, 'acceptance'> & { acceptance?: NewCondition[] | undefined };

export function createTask(id: number, context: Context, input: TaskContent): Task {
  const task: Task = {
    ...TASK_DEFAULTS,
    id,
    body: '',
    acceptanceError: false,
    ...withoutUndefined(input),
    uid: newUid(),
    labels: [...new Set(input.labels)],
    dependsOn: [...new Set(input.dependsOn)],
    createdAt: context.now,
    acceptance: withConditions(TASK_DEFAULTS, input.acceptance ?? []),
  };
  return record(task, context, 'create', 'Created.');
}

function editList<T>(list: T[], add: T[] = [], remove: T[] = []): T[] {
  const removed = new Set(remove);
  return [...new Set([...list, ...add])].filter((item) => !removed.has(item));
}

/** Where the task has no label spelled exactly so, `ui` means `UI`, as it does in a filter. */
function labelsMeant({ labels }: Task, typed: string[] = []): string[] {
  return typed.flatMap((label) =>
    labels.includes(label) ? label : [label, ...labels.filter((each) => foldForSearch(each) === foldForSearch(label))],
  );
}

function editLabels(task: Task, add: string[] = [], remove: string[] = []): string[] {
  const removed = labelsMeant(task, remove);
  const staying = new Set(editList(task.labels, [], removed).map(foldForSearch));
  const added = add.filter((label) => !staying.has(foldForSearch(label)));
  return editList(task.labels, added, removed);
}

export function editTask(task: Task, context: Context, edit: TaskEdit): Task {
  guardChange(task, context);
  if (task.review && edit.review === false) requirePerson(context, "drop a task's sign-off");
  const { addLabels, removeLabels, addDependsOn, removeDependsOn, ...values } = edit;
  const edited: Task = {
    ...task,
    ...withoutUndefined(values),
    draftFor: edit.isDraft === undefined || edit.isDraft === task.isDraft ? task.draftFor : [],
    labels: editLabels(task, addLabels, removeLabels),
    dependsOn: editList(task.dependsOn, addDependsOn, removeDependsOn),
  };
  const parts = Object.keys(PART_NAMES) as Array<keyof typeof PART_NAMES>;
  const changed = parts.filter((key) => !isDeepStrictEqual(task[key], edited[key]));
  if (changed.length === 0) return task;

  const isTakenFromAgents = edited.assignee === 'human' || (edited.isDraft && !task.isDraft);
  if (isTakenFromAgents) guardClaim(task, context);
  const reason = `Edited ${changed.map((key) => PART_NAMES[key]).join(', ')}.`;
  return record(withValidState(isTakenFromAgents ? atRest(edited) : edited), context, 'edit', reason);
}

export function addNote(task: Task, context: Context, text: string): Task {
  guardNote(task, context);
  return record(task, context, undefined, text);
}
