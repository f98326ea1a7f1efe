// Where work starts from, and lands.

import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { openRepository } from '../../git/repository.ts';
import { askGit, git, gitError, startGitWith } from '../../git/run.ts';
import { requireIdentity } from '../../git/work/commits.ts';
import { trackedTip } from '../../git/work/remote.ts';
import { branchTip } from '../../git/work/target.ts';
import { BOARD_FOLDER } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { runToTheEnd } from '../../processes/shells.ts';
import { allRecords } from '../../store/work/records.ts';

export type Target = Pick<WorkRecord, 'checkout' | 'subfolder' | 'boardPath' | 'into' | 'remote' | 'isForPullRequest'>;

function boardPathOf(root: string): string {
  const top = path.basename(root) === BOARD_FOLDER && checkoutOf(root)?.top;
  return top ? path.relative(top, root).replaceAll(path.sep, '/') : BOARD_FOLDER;
}

async function requireBranch(checkout: string, into: string): Promise<void> {
  if (into.startsWith('-') || (await askGit(checkout, ['check-ref-format', '--branch', into])) !== into) {
    throw new BoardError('invalid_value', `"${into}" can't be the name of a branch.`, 'Give --into another name.');
  }
  if (await branchTip(checkout, into)) return;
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
export async function findTarget(root: string, folder: string, into: string | undefined): Promise<Target> {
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
  await requireBranch(checkout, branch);
  await requireIdentity(checkout);
  return { checkout, subfolder: prefix, boardPath: boardPathOf(root), into: branch };
}

/** For a runner, which starts git thousands of times. */
export function keepShellsForGit(): void {
  startGitWith(runToTheEnd);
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
