// Work lasts longer than a task's number does, since a merge may renumber it. So it goes by the task's uid.
import { checkoutOf, isIndexLocked } from '../../git/checkout.ts';
import type { Board } from '../../model/board.ts';
import { isBoardError } from '../../model/errors.ts';
import { newUid } from '../../model/rules/content.ts';
import type { Rule } from '../../model/rules/context.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { taskNotFound } from '../../store/board-errors.ts';
import { forAtMost, waitForLock } from '../../store/lock-loop.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask, taskIfReadable } from '../../store/reading/read-items.ts';
import { allRecords, hasLanded, readRecord } from '../../store/work/records.ts';
import { applyRuleToFound, changeTask, type TaskChange, write } from '../change.ts';
import type { Session } from '../session.ts';

/** `taskId` is the number that it had when last seen. A task typed by hand may have only that. */
export type TaskKey = { uid: string | null; taskId: number };

export function findTask(board: Board, { uid, taskId }: TaskKey): TaskSummary | undefined {
  const same = board.open.get(taskId) ?? board.tasks.get(taskId);
  if (uid === null || same?.uid === uid) return same;
  return [...board.tasks.values()].find((task) => task.uid === uid);
}

function currentId(board: Board, key: TaskKey): number {
  const id = findTask(board, key)?.id ?? (board.unreadable.has(key.taskId) ? key.taskId : undefined);
  if (id === undefined) throw taskNotFound(key.taskId);
  return id;
}

const GIT_PATIENCE_MS = 2000;

/** Git deletes a file before it writes it anew. So a task that is gone or broken gets a second look, once git is done. */
export async function pastGit<T>(root: string, look: () => Promise<T>): Promise<T> {
  try {
    return await look();
  } catch (error) {
    const checkout = checkoutOf(root);
    if (!checkout || !isBoardError(error) || !['task_not_found', 'file_invalid'].includes(error.code)) throw error;
    await waitForLock(() => !isIndexLocked(checkout) || undefined, forAtMost(GIT_PATIENCE_MS));
    return look();
  }
}

/** Undefined if the task is gone. Throws if its file can't be read. */
export async function readByUid(root: string, key: TaskKey): Promise<Task | undefined> {
  const same = taskIfReadable(root, key.taskId);
  if (same && (key.uid === null || same.uid === key.uid)) return same;
  return pastGit(root, async () => loadTask(root, currentId(await readBoard(root), key)).value).catch(
    (error: unknown) => (isBoardError(error) && error.code === 'task_not_found' ? undefined : Promise.reject(error)),
  );
}

export function changeByUid(session: Session, key: TaskKey, rule: Rule): Promise<TaskChange> {
  return pastGit(session.root, () =>
    write(session, (transaction, context) =>
      applyRuleToFound(transaction, context, currentId(transaction.board, key), rule),
    ),
  );
}

/** A task whose folder was copied to make another has handed on its uid, but not its work. */
function isCopy(root: string, task: Pick<Task, 'id' | 'uid'>, record: WorkRecord | undefined): boolean {
  return record !== undefined && record.taskId !== task.id && taskIfReadable(root, record.taskId)?.uid === task.uid;
}

export function recordOf(root: string, task: Pick<Task, 'id' | 'uid'>): WorkRecord | undefined {
  const record = readRecord(root, task.uid);
  return record && !isCopy(root, task, record) ? { ...record, taskId: task.id } : undefined;
}

/** Gives the task a uid if it has none of its own. */
export async function ownUid(session: Session, task: Pick<Task, 'id' | 'uid'>): Promise<string> {
  if (task.uid !== null && !isCopy(session.root, task, readRecord(session.root, task.uid))) return task.uid;
  const uid = newUid();
  const { after } = await changeTask(session, task.id, (latest) =>
    latest.uid === task.uid ? { ...latest, uid } : latest,
  );
  return after.uid ?? uid;
}

/** By task. This reads a few small files and runs no git. A pass on top of work that has since been replaced is left out. */
export function unlandedRecords(board: Board): Map<number, WorkRecord> {
  const records = allRecords(board.root);
  const standing = new Set(records.flatMap(({ state }) => ('submission' in state ? state.submission.id : [])));
  const stands = (id: string): boolean => standing.has(id) || (hasLanded(board.root, id) && Boolean(standing.add(id)));
  return new Map(
    records.flatMap((record) => {
      const [task, { state }] = [findTask(board, record), record];
      const isStale = state.kind === 'submitted' && state.candidate?.below?.some((id) => !stands(id));
      return task?.branch
        ? [[task.id, isStale ? { ...record, state: { ...state, candidate: undefined } } : record]]
        : [];
    }),
  );
}
