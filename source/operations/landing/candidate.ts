// Turning a worktree into the one commit that could land: all of the work, on top of the target.
import { gitLine } from '../../git/work/ask.ts';
import {
  attachTo,
  commitAsUser,
  commitLeftovers,
  detachAt,
  filesWithMarkers,
  mergeTarget,
} from '../../git/work/commits.ts';
import { cleanHead, restoreTree, type Snapshot } from '../../git/work/snapshot.ts';
import { submodulesWithWork, updateSubmodules } from '../../git/work/submodules.ts';
import { record as note } from '../../model/rules/context.ts';
import type { Setback, WorkRecord } from '../../model/team/work.ts';
import { shorten } from '../../text/length.ts';
import { type HeldWork, snapshotOf } from '../work/held-work.ts';
import { keepSnapshot } from '../work/keep-under-ref.ts';
import { commandOptions } from './checks.ts';

const FILE_LIST_LENGTH = 500;
const listed = (files: string[]): string => shorten(files.join(', '), FILE_LIST_LENGTH);

export function conflictIn(files: string[], into: string): Setback {
  return {
    kind: 'conflict',
    summary: `The work conflicts with ${into} in ${listed(files)}.`,
    detail: files.join('\n'),
  };
}

export async function submoduleSetback(
  { worktree }: WorkRecord,
  { base, changes }: Snapshot,
): Promise<Setback | undefined> {
  const nested = changes.filter(({ isRepository }) => isRepository).map(({ file }) => file);
  const files = await submodulesWithWork(worktree, base, nested);
  if (files.length === 0) return undefined;
  const summary = `There are edits or unpublished commits in the submodule ${listed(files)}, which a landing would lose.`;
  return { kind: 'submodule', summary, detail: files.join('\n') };
}

async function keepAndUndo(work: HeldWork, snapshot: Snapshot, wanted: string, what: string): Promise<void> {
  const message = `${what} were undone. They are kept as ${await keepSnapshot(work, snapshot, what)}.`;
  work.log('runner', 'message', message);
  await restoreTree(work.worktree, snapshot.fullTree, wanted);
  await work.changeTask((task, context) => note(task, context, 'kept', message));
}

/** Commits what was left uncommitted, and merges `tip` into that. */
export async function bringUpToDate(work: HeldWork, tip: string): Promise<Setback | undefined> {
  const { worktree, branch, into, boardPath, checkout } = work.record;
  const snapshot = await snapshotOf(work.record);
  if (!snapshot.isOnBranch) {
    const summary = `The worktree is not on the branch ${branch}.`;
    return { kind: 'check_failed', summary, detail: 'End any rebase there, and bring the work back to that branch.' };
  }
  const inSubmodule = await submoduleSetback(work.record, snapshot);
  if (inSubmodule) return inSubmodule;
  const marked = await filesWithMarkers(worktree, snapshot);
  if (marked.length > 0) return conflictIn(marked, into);

  if (snapshot.fullTree === snapshot.tree) await restoreTree(work.worktree, snapshot.tree, snapshot.tree);
  else await keepAndUndo(work, snapshot, snapshot.tree, `Edits to the worktree's own copy of ${boardPath}/`);
  if (snapshot.isMerging || snapshot.tree !== snapshot.headTree) await commitLeftovers(work.worktree);

  const conflicts = snapshot.base === tip ? [] : await mergeTarget(work.worktree, snapshot.base, tip, into);
  if (snapshot.base !== tip) await updateSubmodules(work.worktree, checkout);
  if (work.record.base !== tip) work.save({ base: tip });
  return conflicts.length > 0 ? conflictIn(conflicts, into) : undefined;
}

/**
 * Commits the branch's tree on top of `tip`, as the user would. HEAD stays on that commit, for the checks, until
 * `returnToBranch`. A hook that changes files without staging them gives 'changed', and those count as work.
 */
export async function commitCandidate(
  work: HeldWork,
  tip: string,
  tree: string,
  message: string,
): Promise<{ commit: string } | Setback | 'changed'> {
  const { worktree, checkout } = work.record;
  work.save({ detachedTree: tree });
  await detachAt(work.worktree, tip);
  const onOutput = (text: string): void => work.log('check', 'output', text);
  const { isCleanExit, ending, tail } = await commitAsUser(checkout, message, { ...commandOptions(work), onOutput });
  const clean = isCleanExit ? await cleanHead(worktree) : undefined;
  const [headTree, ...parents] = (await gitLine(worktree, ['rev-parse', 'HEAD^{tree}', 'HEAD^@'])).split('\n');
  // Only a hook makes it differ from what was staged.
  const after =
    clean && headTree === tree ? { head: clean.commit, tree, fullTree: tree } : await snapshotOf(work.record);
  if (after.fullTree !== tree) work.save({ detachedTree: after.fullTree });
  if (!isCleanExit) {
    return { kind: 'check_failed', summary: `The commit, with its hooks and signing, ${ending}.`, detail: tail };
  }
  return after.tree === headTree && parents.join() === tip ? { commit: after.head } : 'changed';
}

/** Also finishes what a killed process left. Files that a check wrote are no part of the work, which is `candidate`. */
export async function returnToBranch(work: HeldWork, candidate?: string): Promise<void> {
  const { detachedTree, branch, worktree } = work.record;
  if (!detachedTree) return;
  const isUntouched = candidate !== undefined && (await cleanHead(worktree))?.commit === candidate;
  await attachTo(work.worktree, branch);
  const snapshot = isUntouched ? undefined : await snapshotOf(work.record);
  if (snapshot && snapshot.fullTree !== detachedTree) {
    await keepAndUndo(work, snapshot, detachedTree, 'Changes made to files during the check');
  }
  work.save({ detachedTree: undefined });
}
