// A worktree goes only after its work has landed or is saved under a ref.
import { branchTip } from '../../git/work/ask.ts';
import type { Snapshot } from '../../git/work/snapshot.ts';
import { allIgnoredEntries } from '../../git/work/submodules.ts';
import { deleteBranch, forgetWorktree, isLockedWorktree, notedWorktrees } from '../../git/work/worktrees.ts';
import { BoardError, toBoardError } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import { tryWorkLock, withWorkLock } from '../../store/work/locks.ts';
import { deleteRecord, readRecord, saveLandedSettings } from '../../store/work/records.ts';
import {
  deleteFolder,
  dropOldState,
  isOwnFolder,
  keepIgnored,
  newIgnored,
  newWorktreePath,
} from '../../store/work/worktree-files.ts';
import { type HeldWork, hasWorktree, snapshotOf } from './held-work.ts';
import { submoduleSetback } from './submit.ts';
import { refuseUnknownFolder } from './worktree.ts';

/** Undefined if there is nothing left to save. Throws for work that no ref can save. */
export async function savableSnapshot(record: WorkRecord): Promise<Snapshot | undefined> {
  const { worktree, checkout, branch, taskId, state } = record;
  if (state.kind === 'removing') return undefined;
  refuseUnknownFolder(record);
  if (!hasWorktree(record)) return (await branchTip(checkout, branch)) ? snapshotOf(record) : undefined;
  const snapshot = await snapshotOf(record);
  const inSubmodule = await submoduleSetback(record, snapshot);
  if (!inSubmodule) return snapshot;
  throw new BoardError(
    'land_blocked',
    `Task ${taskId}: ${inSubmodule.summary}`,
    `Push or remove them in ${worktree}, then try again.`,
  );
}

const holdsJust = (snapshot: Snapshot, tree: string): boolean =>
  snapshot.fullTree === tree && snapshot.headTree === tree && snapshot.isOnBranch;

/** It holds nothing that its target lacks. */
export async function isEmptyWork(record: WorkRecord): Promise<boolean> {
  const snapshot = await savableSnapshot(record);
  return !snapshot || (snapshot.changes.length === 0 && holdsJust(snapshot, snapshot.tree));
}

/** Work that belongs to no task has the number 0, and may have borrowed its `worktree`. */
export const checkFolderOf = ({ root, record: { worktree, taskId, uid } }: HeldWork): string =>
  `${taskId === 0 ? newWorktreePath(root, uid) : worktree}.check`;

export async function removeFolder(work: HeldWork, folder: string): Promise<void> {
  await deleteFolder(folder);
  await work.withWorktreeList(() => forgetWorktree(work.checkout, folder, true));
}

/** A check of the bare target, or a revert, has no record. So only this finds the folders that a killed one left. */
export async function removeAbandonedFolders(root: string, checkout: string): Promise<void> {
  for (const { top } of notedWorktrees(checkout)) {
    const name = /[\\/](target|revert)(\.check)?$/.exec(top)?.[1];
    const lock = name && isOwnFolder(root, top) && tryWorkLock(root, name);
    if (!lock) continue;
    await deleteFolder(top)
      .then(() => withWorkLock(root, 'worktrees', () => forgetWorktree({ folder: checkout }, top, true)))
      .finally(lock.release);
  }
}

/** For work that is landed or saved. A worktree that somebody has locked is left to them, and `doctor` names it. */
export async function deleteWork(work: HeldWork): Promise<void> {
  const { checkout, worktree, branch, uid, preparedAt, state } = work.record;
  const isLocked = state.kind !== 'preparing' && isLockedWorktree(checkout, worktree);
  if (state.kind !== 'removing' && !isLocked && preparedAt && hasWorktree(work.record)) {
    const entries = newIgnored(worktree, await allIgnoredEntries(worktree), preparedAt);
    const kept = entries.length > 0 && keepIgnored(work.root, worktree, entries);
    if (kept) work.log('runner', 'message', `The ignored files that were written in the worktree are kept in ${kept}.`);
  }
  work.apply({ kind: 'saved' });
  await removeFolder(work, checkFolderOf(work));
  if (!isLocked) {
    await removeFolder(work, worktree);
    await work.withWorktreeList(() => deleteBranch(work.checkout, branch));
  }
  deleteRecord(work.root, uid);
  dropOldState(work.root);
}

/** After a landing, which no trouble here may fail. Whatever the worktree has beyond the submission is saved first. */
export async function removeLanded(work: HeldWork): Promise<void> {
  if (!readRecord(work.root, work.record.uid)) return;
  try {
    const { state } = work.record;
    saveLandedSettings(work.root, work.record);
    const snapshot = await savableSnapshot(work.record);
    if (snapshot && !('submission' in state && holdsJust(snapshot, state.submission.tree)))
      await work.keepAndTell(snapshot, 'Other edits in the worktree');
    await deleteWork(work);
  } catch (thrown) {
    const { message, reason } = toBoardError(thrown);
    work.log('runner', 'message', `The worktree is left for now. ${message} ${reason}`);
  }
}
