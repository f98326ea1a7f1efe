// Where work starts from, and lands.

import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { trackedTip } from '../../git/remote.ts';
import { openRepository } from '../../git/repository.ts';
import { askGit, git, gitError } from '../../git/run.ts';
import { branchTip } from '../../git/work/ask.ts';
import { requireCommitting } from '../../git/work/commits.ts';
import { advanceBranch, mendTornLanding } from '../../git/work/target.ts';
import { BOARD_FOLDER } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { Target } from '../../model/work/state.ts';
import { awaitWorkLock, withWorkLock } from '../../store/work/locks.ts';
import { allRecords } from '../../store/work/records.ts';

function boardPathOf(root: string): string {
  const top = path.basename(root) === BOARD_FOLDER && checkoutOf(root)?.top;
  return top ? path.relative(top, root).replaceAll(path.sep, '/') : BOARD_FOLDER;
}

async function requireBranch(checkout: string, into: string, mayMake: boolean): Promise<void> {
  if (into.startsWith('-') || (await askGit(checkout, ['check-ref-format', '--branch', into])) !== into) {
    throw new BoardError('invalid_value', `"${into}" can't be the name of a branch.`, 'Give --into another name.');
  }
  if (!mayMake || (await branchTip(checkout, into))) return;
  if (!(await askGit(checkout, ['rev-parse', '--verify', '--quiet', 'HEAD']))) {
    throw gitError(
      'The repository has no commit for a worktree to start from.',
      'Make a first commit, then try again.',
    );
  }
  // Another runner may have made it just now.
  await git(checkout, ['branch', '--no-track', into, 'HEAD']).catch(async (error: unknown) => {
    if (!(await branchTip(checkout, into))) throw error;
  });
}

/** The branch `into`, made from HEAD if it is missing, or else the one that is checked out in `folder`. */
export async function findTarget(
  root: string,
  folder: string,
  into: string | undefined,
  mayMake = true,
): Promise<Target> {
  const { top, prefix } = await openRepository(folder);
  // From one task's worktree, another task starts where that one did.
  const outer = allRecords(root).find(({ worktree }) => worktree === path.resolve(top));
  const checkout = outer?.checkout ?? path.resolve(top);
  const branch = into ?? outer?.into ?? (await askGit(checkout, ['branch', '--show-current']));
  if (!branch) {
    throw gitError(
      'No branch is checked out, so the work has nowhere to land.',
      'Check one out, or name one with --into BRANCH.',
    );
  }
  await requireBranch(checkout, branch, mayMake);
  await requireCommitting(checkout);
  return { checkout, subfolder: prefix, boardPath: boardPathOf(root), into: branch };
}

export async function targetTip({ checkout, into, remote }: Target): Promise<string> {
  const tip = await (remote ? trackedTip(checkout, { remote, branch: into }) : branchTip(checkout, into));
  if (tip) return tip;
  throw new BoardError(
    'land_blocked',
    `The target branch ${into} is gone.`,
    `Make it again, with \`git ${remote ? `push ${remote}` : 'branch'} ${into}\`.`,
  );
}

/**
 * Fast-forwards the local target, and gives the checkout whose files have followed. Undefined if the target is no longer
 * at `parent`. Throws `land_blocked`.
 */
export async function moveTarget(
  root: string,
  { checkout, into }: Target,
  parent: string,
  commit: string,
): Promise<{ holder: string | undefined } | undefined> {
  const lock = await awaitWorkLock(root, 'land');
  const advance = await advanceBranch({ folder: checkout, holds: lock.descriptor }, into, parent, commit).finally(
    lock.release,
  );
  if (advance.kind !== 'blocked') return advance.kind === 'advanced' ? advance : undefined;
  const reason = 'Commit or move what is in the way, or finish what is under way. Then land it again.';
  throw new BoardError('land_blocked', advance.cause, advance.isTorn ? reason : `Nothing has changed. ${reason}`);
}

/** A move goes on after its process is killed. This waits for its end, and mends one that was itself cut off. */
export function awaitTargetMove(root: string, { checkout }: Target): Promise<void> {
  return withWorkLock(root, 'land', () => mendTornLanding({ folder: checkout }));
}

export { pinRepository } from '../../store/work/worktree-files.ts';
