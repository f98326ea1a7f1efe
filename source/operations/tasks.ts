import type { Board } from '../model/board.ts';
import { refuseCycle } from '../model/dependencies.ts';
import {
  laneInput,
  type NewTask,
  newTaskInput,
  reasonInput,
  type TaskEdit,
  taskEditInput,
  validate,
} from '../model/inputs.ts';
import * as conditions from '../model/rules/conditions.ts';
import * as content from '../model/rules/content.ts';
import type { Context, Rule } from '../model/rules/context.ts';
import { requirePerson } from '../model/rules/guards.ts';
import * as lanes from '../model/rules/lanes.ts';
import { setState } from '../model/rules/states.ts';
import type { Lane } from '../model/task.ts';
import { taskView } from '../model/views.ts';
import { nextTaskId, readBoard } from '../store/read-board.ts';
import { loadTask } from '../store/read-items.ts';
import type { Transaction } from '../store/writing/transaction.ts';
import { applyRule, changeTask, type TaskChange, write } from './change.ts';
import { existingEpicId, requireTasks } from './references.ts';
import type { Session } from './session.ts';

export function optionalReason(reason: string | undefined): string | undefined {
  return reason === undefined ? undefined : validate(reasonInput, reason, 'reason');
}

export async function addTask(session: Session, request: NewTask): Promise<TaskChange> {
  const input = validate(newTaskInput, request, 'task');
  return write(session, (transaction, context) => {
    const { board } = transaction;
    const epicId = typeof input.epicId === 'string' ? existingEpicId(board, input.epicId) : null;
    requireTasks(board, input.dependsOn ?? []);
    // A task may already name the ID that this one is about to get.
    refuseCycle(board, nextTaskId(board), input.dependsOn ?? []);
    const after = transaction.createTask((id) => content.createTask(id, context, { ...input, epicId }));
    return { task: taskView(after, board), before: null, after };
  });
}

/** An edit, with the checks that need the rest of the board. */
export function checkedEdit(board: Board, edit: TaskEdit): Rule {
  return (task, context) => {
    const epicId = typeof edit.epicId === 'string' ? existingEpicId(board, edit.epicId) : edit.epicId;
    const edited = content.editTask(task, context, { ...edit, epicId });
    const old = new Set(task.dependsOn);
    const added = edited.dependsOn.filter((dependency) => !old.has(dependency));
    requireTasks(board, added);
    refuseCycle(board, task.id, added);
    return edited;
  };
}

export async function editTask(session: Session, id: number, request: TaskEdit): Promise<TaskChange> {
  const edit = validate(taskEditInput, request, 'task');
  return write(session, (transaction, context) =>
    applyRule(transaction, context, id, checkedEdit(transaction.board, edit)),
  );
}

export async function moveTask(session: Session, id: number, lane: Lane, reason?: string): Promise<TaskChange> {
  const [target, why] = [validate(laneInput, lane, 'lane'), optionalReason(reason)];
  return changeTask(session, id, (task, context) => lanes.move(task, context, target, why));
}

export async function sendBackTask(session: Session, id: number, reason?: string): Promise<TaskChange> {
  const why = optionalReason(reason);
  return changeTask(session, id, (task, context) => lanes.sendBack(task, context, why));
}

export async function setTaskState(
  session: Session,
  id: number,
  state: 'idle' | 'running',
  reason?: string,
): Promise<TaskChange> {
  const why = optionalReason(reason);
  return changeTask(session, id, (task, context) => setState(task, context, state, why));
}

export async function addNote(session: Session, id: number, text: string): Promise<TaskChange> {
  const note = validate(reasonInput, text, 'note');
  return changeTask(session, id, (task, context) => content.addNote(task, context, note));
}

export async function addConditions(session: Session, id: number, texts: string[]): Promise<TaskChange> {
  for (const text of texts) validate(reasonInput, text, 'condition');
  return changeTask(session, id, (task, context) => conditions.addConditions(task, context, texts));
}

/** `ids` are like `AC-2`. */
export function tickConditions(session: Session, id: number, ids: string[], done: boolean): Promise<TaskChange> {
  return changeTask(session, id, (task, context) => conditions.tickConditions(task, context, ids, done));
}

export function removeConditions(session: Session, id: number, ids: string[]): Promise<TaskChange> {
  return changeTask(session, id, (task, context) => conditions.removeConditions(task, context, ids));
}

/** Tries the rule on every task first, so that one refusal leaves them all unchanged. */
export function applyToAll(transaction: Transaction, context: Context, ids: number[], rule: Rule): TaskChange[] {
  for (const id of ids) rule(loadTask(transaction.root, id).value, context);
  return [...new Set(ids)].map((id) => applyRule(transaction, context, id, rule));
}

export function archiveTasks(session: Session, ids: number[]): Promise<TaskChange[]> {
  return write(session, (transaction, context) => applyToAll(transaction, context, ids, lanes.archive));
}

/** A Done task with no time of finishing goes by its last change, and with no time at all it stays. */
export function archiveDoneBefore(session: Session, time: string): Promise<TaskChange[]> {
  return write(session, (transaction, context) => {
    const old = [...transaction.board.tasks.values()].filter(
      (task) =>
        task.taskStatus === 'done' && !task.archivedAt && (task.taskStatusChangedAt ?? task.updatedAt ?? time) < time,
    );
    return applyToAll(
      transaction,
      context,
      old.map((task) => task.id),
      lanes.archive,
    );
  });
}

export function restoreTasks(session: Session, ids: number[]): Promise<TaskChange[]> {
  return write(session, (transaction, context) => applyToAll(transaction, context, ids, lanes.restore));
}

/** Deletes the task's folder. `confirm` is asked after the checks and outside the lock, and refuses by throwing. */
export async function removeTask(
  session: Session,
  id: number,
  confirm?: (title: string) => Promise<void>,
): Promise<void> {
  requirePerson(session, 'remove a task');
  if (confirm) {
    const board = await readBoard(session.root);
    requireTasks(board, [id]);
    await confirm(board.tasks.get(id)?.title ?? 'an unreadable file');
  }
  await write(session, (transaction) => {
    requireTasks(transaction.board, [id]);
    transaction.removeTask(id);
  });
}
