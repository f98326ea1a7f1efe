import { isBoardError, systemCode } from '../../model/errors.ts';
import { type Context, record } from '../../model/rules/context.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import * as lanes from '../../model/rules/lanes.ts';
import type { Task } from '../../model/task.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { applyToAll, type TaskChange, write } from '../change.ts';
import { requireTasks } from '../references.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';

export function archiveTasks(session: Session, ids: number[]): Promise<TaskChange[]> {
  return writeClosing(session, (transaction, context) => applyToAll(transaction, context, ids, lanes.archive));
}

/** A Done task with no time of finishing goes by its last change, and with no time at all it stays. */
export function archiveDoneBefore(session: Session, time: string): Promise<TaskChange[]> {
  return write(session, (transaction, context) => {
    const old = [...transaction.board.tasks.values()].filter(
      (task) =>
        task.taskStatus === 'done' &&
        !task.archivedAt &&
        !task.branch &&
        (task.taskStatusChangedAt ?? task.updatedAt ?? time) < time,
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

/** Left in place, the ID could come to mean a task that another clone added under the same number. */
function dropReferences(transaction: Transaction, context: Context, id: number): void {
  const { tasks, epics, settings } = transaction.board;
  const without = (ids: number[]): number[] => ids.filter((each) => each !== id);
  const unlink = (task: Task): Task =>
    record(
      { ...task, dependsOn: without(task.dependsOn) },
      context,
      'edit',
      `Task ${id}, which this depended on, was removed.`,
    );
  const unlist = <T extends { priority: number[] }>(list: T): T => ({ ...list, priority: without(list.priority) });
  const writes = [
    ...[...tasks.values()]
      .filter((task) => task.dependsOn.includes(id))
      .map((task) => () => transaction.updateTask(task.id, unlink)),
    ...[...epics.values()]
      .filter((epic) => epic.priority.includes(id))
      .map((epic) => () => transaction.updateEpic(epic.id, unlist)),
    ...(settings.priority.includes(id) ? [() => transaction.updateSettings(unlist)] : []),
  ];
  for (const writeOne of writes) {
    try {
      writeOne();
    } catch (error) {
      // The task is gone by now. A file that is read-only or full keeps its reference, which `doctor` then lists.
      if (!isBoardError(error) && !systemCode(error)) throw error;
    }
  }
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
  await writeClosing(session, (transaction, context) => {
    requireTasks(transaction.board, [id]);
    const task = transaction.board.tasks.get(id);
    if (task) lanes.withoutBranch(task, context);
    transaction.removeTask(id);
    dropReferences(transaction, context, id);
  });
}
