// What `doctor` and `resolve` have to say of a synced board.

import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { unmergedFiles } from '../../git/objects.ts';
import { lookUp, openRepository } from '../../git/repository.ts';
import { git, gitError, gitRecords } from '../../git/run.ts';
import { recordedMerge } from '../../git/stopped-merge.ts';
import { BOARD_FILE, BOARD_FOLDER, type Problem, warning } from '../../model/board.ts';
import { setFolderAside } from '../../store/sync/move-folder.ts';
import { plural } from '../../text/numbers.ts';
import type { Resolution } from '../resolve/resolve.ts';
import { syncSoon } from './background.ts';
import { BoardBranch } from './board-branch.ts';
import { commitFiles, withBranch } from './exchange.ts';
import { lateChanges, oldCopyAround, takeInLateChanges } from './old-copy.ts';
import { countChanges, statusOf } from './status.ts';

export async function syncFindings(root: string, cwd: string): Promise<Problem[]> {
  const branch = await BoardBranch.open(root, { isReadOnly: true });
  const { ahead, error } = statusOf(branch, await countChanges(branch));
  const unsent = ahead > 0 ? ` ${plural(ahead, 'change')} not sent.` : '';
  const problems = error
    ? [warning(BOARD_FILE, `The last sync had trouble.${unsent} ${error} Run \`agboard sync\`.`)]
    : [];
  const copy = branch.tip && oldCopyAround(branch, cwd);
  for (const file of copy ? (await lateChanges(branch, copy)).edits.keys() : []) {
    problems.push(
      warning(file, `This was changed in ${copy}, which is no longer the board. \`agboard sync\` takes the change in.`),
    );
  }
  return problems;
}

/** In a merge of the code, what either side changed in `.agboard/` goes to the synced board, and the folder goes. */
export async function resolveOldCopy(root: string, cwd: string): Promise<Resolution> {
  const repository = await openRepository(checkoutOf(cwd)?.top ?? cwd);
  const stopped = await recordedMerge(repository);
  const { folder, taken } = await withBranch(root, async (branch) => {
    await commitFiles(branch);
    const folder = path.join(repository.top, branch.settings.subfolder, BOARD_FOLDER);
    const sides = stopped ? await lookUp(repository, ['HEAD', stopped.commits.theirs ?? 'HEAD']) : [];
    const taken = new Set<string>();
    // Undefined stands for the working files, which may hold edits that are in neither commit.
    for (const side of [...sides, ...(oldCopyAround(branch, cwd) ? [undefined] : [])]) {
      const changes = await lateChanges(branch, folder, side);
      await takeInLateChanges(branch, changes);
      for (const file of changes.edits.keys()) taken.add(file);
    }
    return { folder, taken };
  });
  await syncSoon(root);
  const tracked = await gitRecords(repository.root, ['ls-files', '-z', '--', folder]);
  if (taken.size === 0 && !stopped) {
    throw gitError(
      'There is nothing to resolve: the board has a branch of its own, which merges by itself.',
      'Run `agboard sync`.',
    );
  }
  if (stopped && tracked.length > 0) {
    await git(repository.root, ['rm', '-r', '--quiet', '--force', '--cached', '--', folder]);
    setFolderAside(folder, root);
  }
  const unsettled = (await unmergedFiles(repository)).map((file) => ({
    file: path.relative(folder, path.join(repository.top, file)).replaceAll(path.sep, '/'),
    reason: 'This is no file of the board, so it is yours to merge.',
  }));
  const next = stopped?.next ?? `git rm -r ${path.relative(cwd, folder)}`;
  return {
    operation: stopped?.operation ?? 'merge',
    folder,
    settled: [],
    takenIn: [...taken],
    renumbered: [],
    kept: [],
    unsettled,
    copies: [],
    next,
  };
}
