// The files of a worktree that git can't save: its note of the live board, and what is ignored in it.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { LIVE_BOARD_NOTE } from '../find-board.ts';
import { ensurePrivateFolder, removeOldEntries, workPath } from './place.ts';

/** The usual data folders have a space or a dot folder in their path, which breaks Makefiles and file servers. */
function worktreesFolder(root: string): string {
  if (process.env.AGBOARD_HOME) return workPath(root, 'worktrees');
  return path.join(os.homedir(), 'agboard-worktrees', path.basename(workPath(root)));
}

export function newWorktreePath(root: string, name: string): string {
  const parent = worktreesFolder(root);
  ensurePrivateFolder(parent);
  return path.join(fs.realpathSync(parent), name);
}

export const isOwnFolder = (root: string, worktree: string): boolean =>
  [worktreesFolder(root), workPath(root, 'worktrees')].some(
    (parent) => folderExists(parent) && fs.realpathSync(parent) === path.dirname(worktree),
  );

export const folderExists = (folder: string): boolean => fs.existsSync(folder);

/** Commands in the worktree then use `root`, and not the copy of the board that was checked out there. */
export function pointAtBoard(worktree: string, root: string): void {
  const checkout = checkoutOf(worktree);
  if (checkout) fs.writeFileSync(path.join(checkout.gitFolder, LIVE_BOARD_NOTE), root);
}

/** A subfolder that has no tracked file is missing from a new worktree. */
export function ensureSubfolder(worktree: string, subfolder: string): string {
  const folder = path.resolve(worktree, subfolder);
  fs.mkdirSync(folder, { recursive: true });
  return folder;
}

const PACKAGES =
  /(^|\/)(node_modules|bower_components|\.?venv|vendor|Pods|deps|\.bundle|\.yarn\/[^/]+|\.pnp\.[^/]+)\/?$/;
const BUILT = /(^|\/)(dist|build|_build|target|obj|coverage|__pycache__|\.(next|nuxt|turbo|gradle|tox|\w*_?cache))\/$/;

/** Of an ignored entry: a package manager has installed it. */
export const isPackages = (entry: string): boolean => PACKAGES.test(entry);

/** Whether it is, or holds, a file that was written after `since`. */
function isNew(entry: string, since: number): boolean {
  const stats = fs.lstatSync(entry, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return (stats?.mtimeMs ?? 0) > since;
  return fs.readdirSync(entry).some((name) => isNew(path.join(entry, name), since));
}

const canBeMadeAgain = (entry: string): boolean => isPackages(entry) || BUILT.test(entry);

/** Those of the ignored entries that were written after `since`. */
export function newIgnored(worktree: string, entries: string[], since: number, isLeftOut = canBeMadeAgain): string[] {
  return entries.filter((entry) => !isLeftOut(entry) && isNew(path.resolve(worktree, entry), since));
}

/** Copies the entries out of the worktree, and gives the folder that has them. */
export function keepIgnored(root: string, worktree: string, entries: string[]): string {
  const kept = workPath(root, 'kept', `${path.basename(worktree)}-${Date.now()}`);
  ensurePrivateFolder(kept);
  // A copy, since the data folder may be on another disk.
  const options = {
    recursive: true,
    verbatimSymlinks: true,
    preserveTimestamps: true,
    mode: fs.constants.COPYFILE_FICLONE,
  };
  const isPlain = (file: string): boolean => !fs.lstatSync(file).isSocket() && !fs.lstatSync(file).isFIFO();
  for (const entry of entries)
    fs.cpSync(path.resolve(worktree, entry), path.resolve(kept, entry), { ...options, filter: isPlain });
  return kept;
}

export const deleteFolder = (folder: string): Promise<void> =>
  fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 3 });

export function dropOldState(root: string): void {
  for (const folder of ['kept', 'logs', 'passes', 'verdicts', 'copies', 'submissions'])
    removeOldEntries(workPath(root, folder));
}

/** Where git's message hooks expect the commit's message. */
export function messageFileIn(worktree: string, message: string): { file: string; read: () => string } {
  const file = path.join(checkoutOf(worktree)?.gitFolder ?? '', 'COMMIT_EDITMSG');
  fs.writeFileSync(file, message);
  return { file, read: () => fs.readFileSync(file, 'utf8') };
}

/** Tells whether the repository around `folder` is still the one that is there now. An open folder keeps its inode to itself. */
export function pinRepository(folder: string): { isSame: () => boolean; release: () => void } {
  const gitFolder = process.platform === 'win32' ? undefined : checkoutOf(folder)?.gitFolder;
  if (!gitFolder) return { isSame: () => true, release: () => {} };
  const descriptor = fs.openSync(gitFolder, 'r');
  return {
    isSame: () => fs.statSync(gitFolder, { throwIfNoEntry: false })?.ino === fs.fstatSync(descriptor).ino,
    release: () => fs.closeSync(descriptor),
  };
}

/** Each file at or under those paths, as its hash and name. Installed packages and empty files are left out. */
export function fingerprints(top: string, paths: string[]): string[] {
  return paths.flatMap((name) => {
    const file = path.join(top, name);
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory() && !isPackages(`${name}/`))
      return fingerprints(
        top,
        fs.readdirSync(file).map((each) => path.posix.join(name, each)),
      );
    const content = stats?.isSymbolicLink() ? fs.readlinkSync(file) : stats?.isFile() && fs.readFileSync(file);
    return content && content.length > 0 ? `${createHash('sha256').update(content).digest('hex')} ${name}` : [];
  });
}
