// A worktree goes only after its work has landed or is saved under a ref.
import { gitError } from '../../git/run.ts';
import { treeOf, treesOf } from '../../git/work/ask.ts';
import { cleanHead, type Snapshot } from '../../git/work/snapshot.ts';
import { submodulesWithWork } from '../../git/work/submodules.ts';
import { branchTip } from '../../git/work/target.ts';
import { deleteBranch, forgetWorktree, ignoredEntries, isWorktree } from '../../git/work/worktrees.ts';
import { BoardError } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { deleteRecord } from '../../store/work/records.ts';
import { deleteWorktreeFolder, folderExists, keepIgnored } from '../../store/work/worktree-files.ts';
import { submoduleSetback } from '../landing/candidate.ts';
import { type HeldWork, snapshotOf } from './held-work.ts';
import { keepSnapshot } from './keep-under-ref.ts';

/** Undefined if neither the worktree nor the branch is there. Throws for work that no ref can save. */
export async function savableSnapshot(record: WorkRecord): Promise<Snapshot | undefined> {
  const { worktree, checkout, branch, taskId } = record;
  if (!isWorktree(worktree)) {
    if (folderExists(worktree))
      throw gitError(`Git has lost track of ${worktree}.`, 'Run `git worktree repair`, then try again.');
    return (await branchTip(checkout, branch)) ? snapshotOf(record) : undefined;
  }
  const snapshot = await snapshotOf(record);
  const inSubmodule = await submoduleSetback(record, snapshot);
  if (!inSubmodule) return snapshot;
  throw new BoardError(
    'land_blocked',
    `Task ${taskId}: ${inSubmodule.summary}`,
    `Push or remove them in ${worktree}, then try again.`,
  );
}

/** It holds nothing that its target lacks. */
export async function isEmptyWork(record: WorkRecord): Promise<boolean> {
  const snapshot = await savableSnapshot(record);
  return (
    !snapshot ||
    (snapshot.changes.length === 0 &&
      snapshot.fullTree === snapshot.tree &&
      snapshot.isOnBranch &&
      snapshot.headTree === snapshot.tree)
  );
}

/** For work that is landed or saved. */
export async function deleteWork(work: HeldWork): Promise<void> {
  const { worktree, branch, uid, preparedAt, isRemoving } = work.record;
  if (!isRemoving && preparedAt && isWorktree(worktree)) {
    const kept = keepIgnored(work.root, worktree, await ignoredEntries(worktree), preparedAt);
    if (kept) work.log('runner', 'message', `The ignored files that were written in the worktree are kept in ${kept}.`);
  }
  work.save({ isRemoving: true });
  await deleteWorktreeFolder(work.root, worktree);
  await work.withWorktreeList(async () => {
    await forgetWorktree(work.checkout, worktree);
    await deleteBranch(work.checkout, branch);
  });
  deleteRecord(work.root, uid);
}

/** The quick answer for the common case. */
async function holdsJust({ worktree, base }: WorkRecord, commit: string): Promise<boolean> {
  if (!isWorktree(worktree) || !(await cleanHead(worktree))) return false;
  const [own, landed] = await treesOf(worktree, ['HEAD', commit]);
  return own === landed && (await submodulesWithWork(worktree, base)).length === 0;
}

/** After a landing. Whatever the worktree has beyond the commit `landed` is saved first. */
export async function removeWork(work: HeldWork, landed: string | undefined): Promise<void> {
  const isSaved = work.record.isRemoving || (landed && (await holdsJust(work.record, landed)));
  const snapshot = isSaved ? undefined : await savableSnapshot(work.record);
  if (snapshot && (!landed || snapshot.fullTree !== (await treeOf(work.record.checkout, landed)))) {
    const ref = await keepSnapshot(work, snapshot, 'Changes made after the landing');
    work.log('runner', 'message', `The worktree had changes that did not land. They are kept as ${ref}.`);
  }
  await deleteWork(work);
}
