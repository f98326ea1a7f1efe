// What a card and the Inbox say about work that has not landed.
import { type ChangedFile, changedFiles } from '../../git/work/patch.ts';
import type { Board } from '../../model/board.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { allRecords } from '../../store/work/records.ts';
import { findTask } from '../work/by-uid.ts';
import { versionOf } from '../work/diff.ts';
import { snapshotOf } from '../work/held-work.ts';

/** `changedSince` is the commit that last passed, if the work has been edited after that. */
export type WorkChanges = { version: string; files: ChangedFile[]; changedSince: string | undefined };

/** By task. This reads a few small files and runs no git. */
export function unlandedRecords(board: Board): Map<number, WorkRecord> {
  return new Map(
    allRecords(board.root).flatMap((record) => {
      const task = findTask(board, record);
      return task?.branch ? [[task.id, record]] : [];
    }),
  );
}

export async function readChanges(record: WorkRecord): Promise<WorkChanges> {
  const snapshot = await snapshotOf(record);
  const { checked } = record;
  const changedSince = checked?.tree && checked.tree !== snapshot.tree ? checked.commit : undefined;
  return {
    version: versionOf(snapshot),
    changedSince,
    files: await changedFiles(record.checkout, snapshot.base, snapshot.tree),
  };
}
