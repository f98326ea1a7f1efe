// The files of a worktree that git can't save: its note of the live board, and what is ignored in it.
import fs from 'node:fs';
import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { LIVE_BOARD_NOTE } from '../find-board.ts';
import { ensurePrivateFolder, removeOldEntries, workPath } from './place.ts';

export function newWorktreePath(root: string, name: string): string {
  const parent = workPath(root, 'worktrees');
  ensurePrivateFolder(parent);
  return path.join(fs.realpathSync(parent), name);
}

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

/** Larger entries are taken for installed or built ones, which can be made again. */
const KEPT = { bytes: 10 * 2 ** 20, files: 500 };

function isSmallAndNew(entry: string, since: number): boolean {
  let bytes = 0;
  let isNew = false;
  const found = [entry];
  for (const file of found) {
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (stats?.isDirectory()) found.push(...fs.readdirSync(file).map((name) => path.join(file, name)));
    else isNew ||= (stats?.mtimeMs ?? 0) > since;
    bytes += stats?.size ?? 0;
    if (bytes > KEPT.bytes || found.length > KEPT.files) return false;
  }
  return isNew;
}

/** Moves out the ignored entries that were written after `since`, and gives the folder that has them, if any. */
export function keepIgnored(root: string, worktree: string, entries: string[], since: number): string | undefined {
  const wanted = entries.filter((entry) => isSmallAndNew(path.join(worktree, entry), since));
  if (wanted.length === 0) return undefined;
  const kept = workPath(root, 'kept', `${path.basename(worktree)}-${Date.now()}`);
  for (const entry of wanted.filter((each) => fs.existsSync(path.join(worktree, each)))) {
    ensurePrivateFolder(path.dirname(path.join(kept, entry)));
    fs.renameSync(path.resolve(worktree, entry), path.resolve(kept, entry));
  }
  return kept;
}

export async function deleteWorktreeFolder(root: string, worktree: string): Promise<void> {
  await fs.promises.rm(worktree, { recursive: true, force: true, maxRetries: 3 });
  for (const folder of ['kept', 'logs']) removeOldEntries(workPath(root, folder));
}
