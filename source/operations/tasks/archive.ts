import { isBoardError, systemCode } from '../../model/errors.ts';
import { type Context, record } from '../../model/rules/context.ts';
import { requirePerson } from '../../model/rules/guards.ts';
import * as lanes from '../../model/rules/lanes.ts';
import { draftWithout, isArchivedUnfinished, releaseWith, strandedBy } from '../../model/rules/lanes.ts';
import type { Task } from '../../model/task.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { applyToAll, type TaskChange, write } from '../change.ts';
import { requireTasks } from '../references.ts';
import type { Session } from '../session.ts';
import { writeClosing } from './closing.ts';

/** Gives the changes to those tasks, and then to the dependents that became drafts. */
export function archiveTasks(session: Session, ids: number[]): Promise<TaskChange[]> {
  return writeClosing(session, async (transaction, context) => {
    const stranded = strandedBy(transaction.board, ids);
    // The dependents are written first, so that a crash in between frees none of them.
    const changes = await applyToAll(transaction, context, [...stranded.keys(), ...ids], (task) => {
      const lost = stranded.get(task.id);
      return lost ? draftWithout(task, context, lost, 'archived') : lanes.archive(task, context);
    });
    return [...changes.slice(stranded.size), ...changes.slice(0, stranded.size)];
  });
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
    const ids = old.map((task) => task.id);
    return applyToAll(transaction, context, ids, lanes.archive);
  });
}

/**
 * Gives the changes to those tasks, and then to the drafts that waited for them. A task comes back as a draft if an
 * unfinished dependency of it stays in the archive.
 */
export function restoreTasks(session: Session, ids: number[]): Promise<TaskChange[]> {
  return write(session, (transaction, context) => {
    const { tasks } = transaction.board;
    const named = new Set(ids);
    const waiting = [...tasks.values()].filter((task) => task.isDraft && task.draftFor.some((id) => named.has(id)));
    const isStillAway = (id: number): boolean => !named.has(id) && isArchivedUnfinished(tasks.get(id));
    return applyToAll(transaction, context, [...ids, ...waiting.map(({ id }) => id)], (task) => {
      if (!named.has(task.id) || !task.archivedAt) {
        const released = releaseWith(task, context, named);
        if (released !== task) requirePerson(context, 'release a draft');
        return released;
      }
      const restored = releaseWith(lanes.restore(task, context), context, named);
      const away = task.dependsOn.filter(
        (id) => isStillAway(id) && !(restored.isDraft && restored.draftFor.includes(id)),
      );
      return draftWithout(restored, context, away, 'archived');
    });
  });
}

/** Left in place, the ID could come to mean a task that another clone added under the same number. */
function dropReferences(transaction: Transaction, context: Context, id: number): void {
  const { tasks, epics, settings } = transaction.board;
  const without = (ids: number[]): number[] => ids.filter((each) => each !== id);
  const unlink = (task: Task): Task =>
    record(
      // A draft that lost a dependency for good is released only by a person.
      { ...task, dependsOn: without(task.dependsOn), draftFor: task.draftFor.includes(id) ? [] : task.draftFor },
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

export function removeWithin(transaction: Transaction, context: Context, id: number): void {
  transaction.removeTask(id);
  dropReferences(transaction, context, id);
}

/** Makes drafts of the tasks that wait for those, which are about to be removed. */
export function draftStranded(transaction: Transaction, context: Context, ids: number[]): Promise<TaskChange[]> {
  const stranded = strandedBy(transaction.board, ids);
  return applyToAll(transaction, context, [...stranded.keys()], (task) =>
    draftWithout(task, context, stranded.get(task.id) ?? [], 'removed'),
  );
}

/**
 * Deletes the task's folder, and gives the changes to the dependents that became drafts. `confirm` is asked after the
 * checks and outside the lock, and refuses by throwing.
 */
export async function removeTask(
  session: Session,
  id: number,
  confirm?: (title: string, dependents: number[]) => Promise<void>,
): Promise<TaskChange[]> {
  requirePerson(session, 'remove a task');
  if (confirm) {
    const board = await readBoard(session.root);
    requireTasks(board, [id]);
    await confirm(board.tasks.get(id)?.title ?? 'an unreadable file', [...strandedBy(board, [id]).keys()]);
  }
  return writeClosing(session, async (transaction, context) => {
    requireTasks(transaction.board, [id]);
    const task = transaction.board.tasks.get(id);
    if (task) lanes.withoutBranch(task, context);
    const drafted = await draftStranded(transaction, context, [id]);
    removeWithin(transaction, context, id);
    return drafted;
  });
}
