// The merge driver: registering it with git, and what it does when git runs it.
import { checkoutOf } from '../git/checkout.ts';
import { type DriverFiles, mergeDriverFiles } from '../git/driver-files.ts';
import { askGit } from '../git/run.ts';
import type { MergedFile } from '../merge/file/merge-file.ts';

const DRIVER_KEY = 'merge.agboard.driver';

// Git takes any failure for a conflict and keeps %A, which would be our side alone, without markers.
// So when agboard fails and leaves %A as it was, git's line merge does the work.
const DRIVER = [
  'before=$(cksum <%A)',
  'agboard merge-driver -- %O %A %B %P && exit',
  '[ "$before" = "$(cksum <%A)" ] || exit 1',
  // If the uids differ, these are two tasks. Emptying the base makes git report a conflict and not blend them.
  '[ "$(grep -m1 ^uid: %A)" = "$(grep -m1 ^uid: %B)" ] || : >%O',
  'git merge-file -L ours -L base -L theirs %A %O %B',
].join('; ');

export async function hasMergeDriver(root: string): Promise<boolean> {
  return Boolean(await askGit(root, ['config', '--get', DRIVER_KEY]));
}

/**
 * Says whether the driver is registered afterwards. Never fails: there may be no git, no repository, or a
 * sandbox that keeps `.git` read-only. A command that the user has set is kept.
 */
export async function registerMergeDriver(root: string): Promise<boolean> {
  if (!checkoutOf(root)) return false;
  if (await askGit(root, ['config', '--local', '--get', DRIVER_KEY])) return true;
  return (await askGit(root, ['config', '--local', DRIVER_KEY, DRIVER])) !== undefined;
}

/** What git runs when both sides of a merge have changed the board's `file`. */
export async function driveMerge(paths: DriverFiles, file: string): Promise<MergedFile> {
  const { mergeBoardFile } = await import('../merge/file/merge-file.ts');
  return mergeDriverFiles(paths, file, (texts) => mergeBoardFile({ file, ...texts }));
}
