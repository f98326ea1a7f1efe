// Where a synced board lives: in `agboard/` inside git's common folder. The hook comes through here.
import fs from 'node:fs';
import path from 'node:path';
import { type Checkout, readOrEmpty, sharedGitFolder } from '../../git/checkout.ts';
import { BOARD_FILE } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';

export type SyncSettings = {
  remote: string | null;
  /** The project's folder, which held `.agboard`: from git's common folder, and from the top of a checkout. */
  project: string;
  subfolder: string;
  hashLength: number;
  /** The code's commit when the board was moved out of it. */
  movedFrom?: string | undefined;
};

const FOLDER = 'agboard';
// Beside the board and not in it, so that an agent which may write the board can't choose where it is pushed.
const SETTINGS = 'agboard-sync.json';

/** Whether or not there is a board in it. */
export function syncedRootFor(checkout: Checkout): string {
  return path.join(fs.realpathSync(sharedGitFolder(checkout)), FOLDER);
}

export function isSynced(root: string): boolean {
  return path.basename(root) === FOLDER && fs.existsSync(path.join(root, '..', SETTINGS));
}

export function syncedBoardOf(checkout: Checkout | undefined): string | undefined {
  const root = checkout && path.join(sharedGitFolder(checkout), FOLDER);
  return root && isSynced(root) && fs.existsSync(path.join(root, BOARD_FILE)) ? fs.realpathSync(root) : undefined;
}

export function readSyncSettings(root: string): SyncSettings {
  const gitFolder = path.dirname(root);
  try {
    return JSON.parse(readOrEmpty(gitFolder, SETTINGS));
  } catch {
    throw new BoardError(
      'file_invalid',
      `${path.join(gitFolder, SETTINGS)} is damaged.`,
      'Delete it, and run `agboard sync`.',
    );
  }
}

/** Without settings, the folder no longer counts as a board. */
export function saveSyncSettings(root: string, settings: SyncSettings | undefined): void {
  const file = path.join(root, '..', SETTINGS);
  if (!settings) return void fs.rmSync(file, { force: true });
  fs.writeFileSync(`${file}.new`, `${JSON.stringify(settings)}\n`, { flush: true });
  fs.renameSync(`${file}.new`, file);
}

/** The folder of the project that a board belongs to, wherever its files are. */
export function projectFolderOf(root: string): string {
  return isSynced(root) ? path.resolve(root, '..', readSyncSettings(root).project) : path.dirname(root);
}

/** Where git runs for a synced board: the top of the main checkout, or a bare repository itself. */
export function repositoryFolderOf(root: string): string {
  const gitFolder = path.dirname(root);
  return path.basename(gitFolder) === '.git' ? path.dirname(gitFolder) : gitFolder;
}
