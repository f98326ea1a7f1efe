import { withoutUndefined } from '../../model/records.ts';
import { type BatchItem, checkItem, dependenciesFirst, readBatch } from '../../model/requests/batch.ts';
import { type NewTask, newTaskInput, validate } from '../../model/requests/inputs.ts';
import { createTask, type TaskContent } from '../../model/rules/content.ts';
import type { Context } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import { taskView } from '../../model/views.ts';
import { firstFreeId, type StoredBoard } from '../../store/reading/read-board.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { type TaskChange, writeWithoutSync } from '../change.ts';
import { requireDependencies } from '../claims/renumbered.ts';
import { withNamedOwner } from '../people.ts';
import { existingEpicId } from '../references.ts';
import type { Session } from '../session.ts';
import { withAgreedIds } from './content.ts';

/** What every task of a batch gets. A list adds to the task's own, and any other value replaces it. */
type Shared = Omit<NewTask, 'title'>;

function withShared(task: TaskContent, shared: Shared): TaskContent {
  const joined = <T>(own: T[] = [], more: T[] = []): T[] => [...own, ...more];
  return {
    ...task,
    ...withoutUndefined(shared),
    acceptance: joined(task.acceptance, shared.acceptance),
    labels: joined(task.labels, shared.labels),
    dependsOn: joined(task.dependsOn, shared.dependsOn),
  };
}

/** Gives one ID after another. One that a task already names is skipped, or that task would come to wait for a new one. */
export function freeIds(board: StoredBoard): () => number {
  const named = new Set([...board.taskIds, ...[...board.tasks.values()].flatMap((task) => task.dependsOn)]);
  let next = firstFreeId(board);
  return () => {
    while (named.has(next)) next++;
    return next++;
  };
}

function taskOf(item: BatchItem, ids: number[], board: StoredBoard, context: Context): Task {
  const { epicId, dependsOn = [] } = item.task;
  requireDependencies(board, context.actor, dependsOn);
  return createTask(ids[item.index] ?? 0, context, {
    ...item.task,
    epicId: typeof epicId === 'string' ? existingEpicId(board, epicId) : null,
    review: item.task.review ?? board.settings.review,
    dependsOn: [...dependsOn, ...item.waitsFor.flatMap((index) => ids[index] ?? [])],
  });
}

/** Adds all the tasks or none, and gives them in the batch's order. */
export async function addTasks(session: Session, request: unknown, given: Shared = {}): Promise<TaskChange[]> {
  const { title: _, ...shared } = validate(newTaskInput, { ...given, title: 'Any' }, 'task');
  const items = await Promise.all(
    readBatch(request).map(async (item) => ({
      ...item,
      task: await withNamedOwner(session.root, withShared(item.task, shared)),
    })),
  );
  const made = new Map<number, Task>();
  const added = await writeWithoutSync(session, async (transaction, context): Promise<TaskChange[]> => {
    const { board } = transaction;
    // The work starts over if the lock is lost, and must not add again what it has written.
    for (const [index, { id, uid }] of made) if (taskIfReadable(board.root, id)?.uid !== uid) made.delete(index);
    const nextId = freeIds(board);
    const ids = items.map(({ index }) => made.get(index)?.id ?? nextId());
    const missing = dependenciesFirst(items).filter(({ index }) => !made.has(index));
    // All are made first, so that a dependency on an ID that the batch is about to use counts as missing.
    const tasks = missing.map((item) => ({
      item,
      task: checkItem(item.name, () => taskOf(item, ids, board, context)),
    }));
    await transaction.createTasks((create) => {
      for (const { item, task } of tasks) {
        const created = checkItem(item.name, () => create(() => task));
        made.set(item.index, created);
      }
    });
    return items
      .flatMap(({ index }) => made.get(index) ?? [])
      .map((after) => ({ task: taskView(after, board), before: null, after }));
  });
  return withAgreedIds(session, added);
}
