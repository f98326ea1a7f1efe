// Which branch and worktree belong to which task. Only this record, never a board file, lets agboard touch them.
import fs from 'node:fs';
import type { WorkRecord } from '../../model/team/work.ts';
import { readState, saveState, statesIn, workPath } from './place.ts';

/** A uid comes from a board file, so it may hold any character. */
export const fileNameOf = (uid: string): string =>
  /^[0-9a-f]{1,64}$/.test(uid) ? uid : `x${Buffer.from(uid).toString('hex').slice(0, 200)}`;

const recordFile = (root: string, uid: string): string => workPath(root, 'tasks', `${fileNameOf(uid)}.json`);

export function readRecord(root: string, uid: string | null): WorkRecord | undefined {
  return uid === null ? undefined : readState(recordFile(root, uid));
}

export function allRecords(root: string): WorkRecord[] {
  return statesIn<WorkRecord>(workPath(root, 'tasks')).sort((left, right) => left.taskId - right.taskId);
}

export function saveRecord(root: string, record: WorkRecord): void {
  saveState(recordFile(root, record.uid), record);
}

export function deleteRecord(root: string, uid: string): void {
  fs.rmSync(recordFile(root, uid), { force: true });
}
