import { requirePerson } from '../../model/rules/guards.ts';
import * as lanes from '../../model/rules/lanes.ts';
import { readBoard } from '../../store/read-board.ts';
import { applyToAll, type TaskChange, write } from '../change.ts';
import { requireTasks } from '../references.ts';
import type { Session } from '../session.ts';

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
