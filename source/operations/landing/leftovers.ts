// Work that nobody holds: noticing that it has landed, and clearing away what is empty.
import { isBoardError } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { allRecords, readRecord } from '../../store/work/records.ts';
import { requireWholeBoard, rewindOf } from '../recovery/rewound-board.ts';
import type { Session } from '../session.ts';
import { findTask, readByUid } from '../workspace/by-uid.ts';
import { HeldWork, tryTaskLock } from '../workspace/held-work.ts';
import { deleteWork, isEmptyWork, removeLanded } from '../workspace/remove.ts';
import { submitWork } from '../workspace/submit.ts';
import { finishIfLanded } from './finish.ts';
import { dueForLook, lookAtPullRequest } from './pull-request-outcome.ts';

export type Finished = { taskId: number; title: string; landed: string };

export async function settleWork(work: HeldWork): Promise<void> {
  const task = await work.readTask();
  const { state, startedBy } = work.record;
  // No runner freezes what was started by hand, and only a submission can be found merged.
  if (startedBy === 'hand' && state.kind === 'working' && task?.submittedAt) await submitWork(work, task.submittedAt);
  if (await finishIfLanded(work, task)) await removeLanded(work);
  else if (state.kind === 'removing') await deleteWork(work);
  else if (!task?.branch && (await isEmptyWork(work.record))) {
    // Git may have rewound the task's file to before the work began, or have put it back by now.
    await requireWholeBoard(work.session);
    if (!(await work.readTask())?.branch) await deleteWork(work);
  }
}

/** Gives the tasks that this finished. What can't be settled stays, and `doctor` lists it. */
export async function settleLeftovers(
  session: Session,
  isWanted: (record: WorkRecord) => boolean = () => true,
): Promise<Finished[]> {
  const { root } = session;
  const finished: Finished[] = [];
  const records = allRecords(root).filter(isWanted);
  if (records.length === 0 || (await rewindOf(await readBoard(root), session.runsSince))) return [];
  const due = new Set(dueForLook(records).map(({ uid }) => uid));
  for (const { uid } of records) {
    const lock = tryTaskLock(root, uid);
    const record = lock && readRecord(root, uid);
    const work = record && new HeldWork(session, record, lock);
    try {
      if (!work) continue;
      const before = await work.readTask();
      await settleWork(work);
      if (due.has(uid) && readRecord(root, uid)) await lookAtPullRequest(work);
      const { id, title, branch, landed } = (before?.branch && (await readByUid(root, work.record))) || {};
      if (id && title && !branch && landed) finished.push({ taskId: id, title, landed: landed.commit });
    } catch (error) {
      if (!isBoardError(error)) throw error;
    } finally {
      work?.close();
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
