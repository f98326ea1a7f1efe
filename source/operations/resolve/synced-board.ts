// `resolve` for a synced board, where only an old `.agboard/` on a branch of the code can be in conflict.
import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { unmergedFiles } from '../../git/objects.ts';
import { lookUp, openRepository } from '../../git/repository.ts';
import { git, gitError, gitRecords } from '../../git/run.ts';
import { recordedMerge } from '../../git/stopped-merge.ts';
import { BOARD_FOLDER } from '../../model/board.ts';
import type { Resolution } from '../../model/schemas/results.ts';
import { setFolderAside } from '../../store/sync/move-folder.ts';
import { syncSoon } from '../sync/background.ts';
import { commitFiles, withBranch } from '../sync/exchange.ts';
import { lateChanges, oldCopyAround, takeInLateChanges } from '../sync/old-copy.ts';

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
