// Making and removing a linked worktree. Git can't do two of these at once, so the caller takes turns.
import fs from 'node:fs';
import path from 'node:path';
import { type Checkout, checkoutOf, readOrEmpty, sharedGitFolder } from '../checkout.ts';
import { branchTip, gitRecords, runGit, step, type Workplace } from './ask.ts';

export const isWorktree = (folder: string): boolean => fs.existsSync(path.join(folder, '.git'));

/** Each worktree that the repository has a note of, whether or not its folder is there. */
export function notedWorktrees(checkout: string): Checkout[] {
  const own = checkoutOf(checkout);
  const parent = own ? path.join(sharedGitFolder(own), 'worktrees') : '';
  return (fs.existsSync(parent) ? fs.readdirSync(parent) : []).map((name) => {
    const gitFolder = path.join(parent, name);
    return { top: path.dirname(path.resolve(gitFolder, readOrEmpty(gitFolder, 'gitdir'))), gitFolder };
  });
}

/**
 * Whether git can be run in the worktree. Its `.git` file is written again if it is lost or leads elsewhere, as after
 * the project has moved. Otherwise an agent could point git at settings of its own, which name programs to run.
 */
export function relink(checkout: string, folder: string): boolean {
  const noted = fs.existsSync(folder) && notedWorktrees(checkout).find(({ top }) => top === path.resolve(folder));
  const dotGit = path.join(folder, '.git');
  if (!noted || fs.lstatSync(dotGit, { throwIfNoEntry: false })?.isFile() === false) return false;
  if (checkoutOf(folder)?.gitFolder !== noted.gitFolder) fs.writeFileSync(dotGit, `gitdir: ${noted.gitFolder}\n`);
  return true;
}

/** Git writes the index last, so without one the files are only partly there. */
export const isCheckedOut = (folder: string): boolean =>
  fs.existsSync(path.join(checkoutOf(folder)?.gitFolder ?? '', 'index'));

/** Filters such as git-crypt's and transcrypt's look for their keys in each worktree's own git folder. */
const KEY_FOLDERS = ['git-crypt', 'crypt'];

/** Notes a worktree that has no files yet, on `branch` or else detached. A missing branch is made at `start`. */
export async function addWorktree(checkout: Workplace, folder: string, start: string, branch?: string): Promise<void> {
  await forgetWorktree(checkout, folder, true);
  const add = ['worktree', 'add', '--quiet', '--no-checkout'];
  if (!branch) await step(checkout, [...add, '--detach', folder, start]);
  else if (await branchTip(checkout.folder, branch)) await step(checkout, [...add, folder, branch]);
  else await step(checkout, [...add, '--no-track', '-b', branch, folder, start]);
  const own = checkoutOf(folder) as Checkout;
  for (const name of KEY_FOLDERS) {
    const keys = path.join(sharedGitFolder(own), name);
    if (fs.existsSync(keys)) fs.symlinkSync(path.join('..', '..', name), path.join(own.gitFolder, name), 'junction');
  }
}

/** Writes a new worktree's files. It needs no turn, so slow filters hold up no other task. */
export const checkOut = (worktree: Workplace, tree: string): Promise<void> =>
  step(worktree, ['read-tree', '--reset', '-u', tree]);

/** Somebody has asked git to keep it, with `git worktree lock`. */
export function isLockedWorktree(checkout: string, folder: string): boolean {
  return notedWorktrees(checkout).some(
    ({ top, gitFolder }) => top === path.resolve(folder) && fs.existsSync(path.join(gitFolder, 'locked')),
  );
}

/** Drops git's note of a worktree whose folder is gone. `worktree prune` would drop the user's own too. */
export async function forgetWorktree(checkout: Workplace, folder: string, isHalfMade = false): Promise<void> {
  if (fs.existsSync(folder) || !notedWorktrees(checkout.folder).some(({ top }) => top === path.resolve(folder))) return;
  // Git locks a worktree while it adds one, and a kill leaves that lock.
  await runGit(checkout.folder, ['worktree', 'remove', ...(isHalfMade ? ['--force', '--force'] : []), folder], {
    holds: checkout.holds,
  });
}

/** Git keeps a branch that somebody has checked out. */
export async function deleteBranch({ folder, holds }: Workplace, branch: string): Promise<void> {
  await runGit(folder, ['branch', '--quiet', '-D', branch], { holds });
}

const IGNORED = ['ls-files', '-z', '--others', '--ignored'];

/** Ignored files, with an ignored folder as one entry that ends in `/`. */
export async function ignoredEntries(folder: string): Promise<string[]> {
  const entries = await gitRecords(folder, [...IGNORED, '--exclude-standard', '--directory']);
  // A folder that holds only ignored entries is listed as well as they are.
  return entries.filter((entry, index) => !(entry.endsWith('/') && entries[index + 1]?.startsWith(entry)));
}

const INCLUDE_FILE = '.worktreeinclude';

/** The checkout's files that are both ignored and named by `.worktreeinclude`. */
export async function includedFiles(checkout: string): Promise<string[]> {
  if (!fs.existsSync(path.join(checkout, INCLUDE_FILE))) return [];
  const [named, ignored] = await Promise.all([
    gitRecords(checkout, [...IGNORED, `--exclude-from=${INCLUDE_FILE}`]),
    ignoredEntries(checkout),
  ]);
  const isIgnored = (file: string): boolean =>
    ignored.some((entry) => entry === file || (entry.endsWith('/') && file.startsWith(entry)));
  return named.filter(isIgnored);
}

export async function copyFiles(from: string, to: string, files: string[]): Promise<void> {
  const options = {
    recursive: true,
    force: false,
    mode: fs.constants.COPYFILE_FICLONE,
    verbatimSymlinks: true,
    preserveTimestamps: true,
  };
  for (const file of files) await fs.promises.cp(path.resolve(from, file), path.resolve(to, file), options);
}
