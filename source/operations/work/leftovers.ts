// Work that nobody holds: noticing that it has landed, and clearing away what is empty.

import { isBoardError } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { allRecords, readRecord } from '../../store/work/records.ts';
import { finishIfLanded } from '../landing/finish.ts';
import { dueForLook, lookAtPullRequest } from '../pull-requests/outcome.ts';
import type { Session } from '../session.ts';
import { findTask, readByUid } from './by-uid.ts';
import { HeldWork, tryTaskLock } from './held-work.ts';
import { deleteWork, isEmptyWork } from './remove.ts';

export type Finished = { taskId: number; title: string; landed: string };

/** Gives the task if this finished it. */
export async function settleWork(work: HeldWork): Promise<Finished | undefined> {
  const task = await work.readTask();
  const landed = work.record.isRemoving ? undefined : await finishIfLanded(work, task);
  if (landed) return task?.branch ? { taskId: task.id, title: task.title, landed } : undefined;
  if (work.record.isRemoving || (!task?.branch && (await isEmptyWork(work.record)))) await deleteWork(work);
  return undefined;
}

async function settleByPullRequest(work: HeldWork): Promise<Finished | undefined> {
  const before = await work.readTask();
  await lookAtPullRequest(work);
  const { id, title, branch, landed } = (before?.branch && (await readByUid(work.root, work.record))) || {};
  return id && title && !branch && landed ? { taskId: id, title, landed: landed.commit } : undefined;
}

/** Gives the tasks that this finished. What can't be settled stays, and `doctor` lists it. */
export async function settleLeftovers(
  session: Session,
  isWanted: (record: WorkRecord) => boolean = () => true,
): Promise<Finished[]> {
  const finished: Finished[] = [];
  const records = allRecords(session.root).filter(isWanted);
  const due = new Set(dueForLook(records).map(({ uid }) => uid));
  for (const { uid } of records) {
    const lock = tryTaskLock(session.root, uid);
    try {
      const record = lock && readRecord(session.root, uid);
      const work = record && new HeldWork(session, record, lock);
      const settled = work && (await settleWork(work));
      const merged = work && due.has(uid) && readRecord(session.root, uid) && (await settleByPullRequest(work));
      for (const each of [settled, merged]) if (each) finished.push(each);
    } catch (error) {
      if (!isBoardError(error)) throw error;
    } finally {
      lock?.release();
    }
  }
  return finished;
}

/** The tasks whose branch holds no work, and so may be closed without landing. */
export async function tasksWithEmptyWork(root: string): Promise<Set<number>> {
  const board = await readBoard(root);
  const ids = new Set<number>();
  for (const record of allRecords(root)) {
    const task = findTask(board, record);
    if (task && (await isEmptyWork(record).catch(() => false))) ids.add(task.id);
  }
  return ids;
}
