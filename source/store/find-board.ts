import fs from 'node:fs';
import path from 'node:path';
import { type Checkout, checkoutOf, mainCheckoutFor, readOrEmpty } from '../git/checkout.ts';
import { BOARD_FILE, BOARD_FOLDER } from '../model/board.ts';
import { BoardError, tryOr } from '../model/errors.ts';
import { isMissing } from './files.ts';
import { isSynced, readSyncSettings, syncedBoardOf } from './sync/home.ts';

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Reads only the ID line, so that finding a bound board loads no YAML parser. */
function hasProjectId(root: string, id: string): boolean {
  const file = path.join(root, BOARD_FILE);
  return (
    Boolean(statOf(file)?.isFile()) && new RegExp(`\\bid["']?\\s*:[^\\w]*${id}\\b`).test(fs.readFileSync(file, 'utf8'))
  );
}

export function formatBinding(root: string, id: string): string {
  return `board: ${root}\nid: ${id}\n`;
}

function followBinding(file: string, stats: fs.Stats): string {
  const text = stats.isFile() && stats.size < 65_536 ? fs.readFileSync(file, 'utf8') : '';
  const target = /^\ufeff?board: *(.+)$/m.exec(text)?.[1]?.trim();
  const id = /^\ufeff?id: *([0-9a-f]{32})\s*$/m.exec(text)?.[1];
  const root = target && path.resolve(path.dirname(file), target);
  if (root && id && hasProjectId(root, id)) return fs.realpathSync(root);
  const moved = root && syncedBoardOf(checkoutOf(root));
  if (moved && id && hasProjectId(moved, id)) return moved;
  throw new BoardError(
    'bound_project_missing',
    root && id ? `${file} points at ${root}, where that board is not to be found.` : `${file} names no board and ID.`,
    'Bind the folder again with `agboard project bind NAME`, or delete that file.',
  );
}

/** The board that `folder` itself holds or is bound to. */
export function boardIn(folder: string): string | undefined {
  const file = path.join(folder, BOARD_FOLDER);
  const stats = statOf(file);
  if (!stats) return undefined;
  return stats.isDirectory() ? fs.realpathSync(file) : followBinding(file, stats);
}

/** Whether BOARD.md says `worktrees: separate`. The hook comes through here, so the parser loads only if it may. */
async function isSeparate(root: string): Promise<boolean> {
  if (!readOrEmpty(root, BOARD_FILE).toLowerCase().includes('separate')) return false;
  const { loadSettings } = await import('./reading/read-items.ts');
  // A broken file, as during a merge, must not send a worktree's writes to another board.
  return tryOr(() => loadSettings(root).value.worktrees === 'separate', true);
}

/** `twin` is the same folder in the main checkout, if `folder` is in a linked worktree. */
async function liveBoardIn(folder: string, twin: string | undefined): Promise<string | undefined> {
  const own = boardIn(folder);
  if (!twin || (own && statOf(path.join(folder, BOARD_FOLDER))?.isFile())) return own;
  const shared = boardIn(twin);
  // Checking out a commit from before the board leaves its folder behind, with only `.local/` in it.
  if (!shared || !statOf(path.join(shared, BOARD_FILE))) return own;
  const isBound = statOf(path.join(twin, BOARD_FOLDER))?.isFile();
  return !isBound && ((await isSeparate(shared)) || (own && (await isSeparate(own)))) ? own : shared;
}

/** Whether `folder` is in the place where a checkout had the board before it moved to `synced`. */
function isFormerHome(folder: string, synced: string): boolean {
  const top = checkoutOf(folder)?.top;
  return top !== undefined && folder === path.join(top, readSyncSettings(synced).subfolder, BOARD_FOLDER);
}

/** Whether `folder` is a `.agboard/` that a branch from before the move to `synced` still has. */
export function isOldCopy(folder: string, synced: string): boolean {
  if (!statOf(folder)?.isDirectory() || folder === synced) return false;
  if (isFormerHome(folder, synced)) return true;
  const id = /\b[0-9a-f]{32}\b/.exec(readOrEmpty(synced, BOARD_FILE))?.[0];
  return id !== undefined && hasProjectId(folder, id);
}

/** The repository's synced board, if it stands for the one that `folder` holds or used to hold. */
function syncedInPlaceOf(folder: string, checkout: Checkout | undefined): string | undefined {
  const synced = syncedBoardOf(checkout);
  const own = path.join(folder, BOARD_FOLDER);
  return synced && (statOf(own) ? isOldCopy(own, synced) : isFormerHome(own, synced)) ? synced : undefined;
}

function twinOf(folder: string, checkout: Checkout | undefined, main: string | undefined): string | undefined {
  return checkout && main && path.join(main, path.relative(checkout.top, folder));
}

/** The board that work in exactly this folder uses, and the folder to create one in if there is none. */
export async function boardFor(folder: string): Promise<{ root: string | undefined; home: string }> {
  const checkout = checkoutOf(folder);
  const twin = twinOf(folder, checkout, checkout && mainCheckoutFor(checkout));
  const isShared = twin && statOf(twin) && !(await isSeparate(path.join(twin, BOARD_FOLDER)));
  return {
    root: syncedInPlaceOf(folder, checkout) ?? (await liveBoardIn(folder, twin)),
    home: isShared ? twin : folder,
  };
}

function* foldersUp(start: string, last?: string): Generator<string> {
  for (let folder = start; ; folder = path.dirname(folder)) {
    yield folder;
    if (folder === last || folder === path.dirname(folder)) return;
  }
}

/** The nearest board at or above `start`, even if it is a worktree's unused copy. */
function nearestCopy(start: string): string | undefined {
  for (const folder of foldersUp(start)) {
    const root = boardIn(folder);
    if (root) return root;
  }
  return undefined;
}

/** A file in the git folder of a task's worktree, with the path of the board that the task is on. */
export const LIVE_BOARD_NOTE = 'agboard-board';

function boardOfTask(checkout: Checkout | undefined): string | undefined {
  const root = checkout && readOrEmpty(checkout.gitFolder, LIVE_BOARD_NOTE);
  return root && statOf(path.join(root, BOARD_FILE)) ? root : undefined;
}

/** Goes one checkout at a time, since a submodule may lie in a linked worktree. */
async function nearestLiveBoard(start: string): Promise<string | undefined> {
  const checkout = checkoutOf(start);
  const ofTask = boardOfTask(checkout);
  if (ofTask) return ofTask;
  const main = checkout && mainCheckoutFor(checkout);
  for (const folder of foldersUp(start, checkout?.top)) {
    const root = syncedInPlaceOf(folder, checkout) ?? (await liveBoardIn(folder, twinOf(folder, checkout, main)));
    if (root) return root;
  }
  const synced = syncedBoardOf(checkout);
  if (synced) return synced;
  if (!checkout || checkout.top === path.dirname(checkout.top)) return undefined;
  return (await nearestLiveBoard(path.dirname(checkout.top))) ?? (main && nearestCopy(path.dirname(main)));
}

export async function nearestBoard(start: string): Promise<string> {
  const root = await nearestLiveBoard(path.resolve(start));
  if (root) return root;
  const reason = 'Run `agboard init` to create one here, or `agboard project bind NAME` to use a known one.';
  throw new BoardError('folder_unbound', `There is no board at or above ${start}.`, reason);
}

/** The copy of the board `root` that a linked worktree has at or above `start`, and that commands pass over. */
export async function unusedCopyAt(start: string, root: string): Promise<string | undefined> {
  const checkout = checkoutOf(start);
  if (!checkout || isSynced(root) || !mainCheckoutFor(checkout)) return undefined;
  const folder = [...foldersUp(start, checkout.top)].find((each) =>
    statOf(path.join(each, BOARD_FOLDER))?.isDirectory(),
  );
  const copy = folder && boardIn(folder);
  return folder && copy !== root && (await boardFor(folder)).root === root ? copy : undefined;
}

/** The board of exactly this folder, even in a linked worktree. */
export function exactBoardIn(folder: string): string | undefined {
  return syncedInPlaceOf(folder, checkoutOf(folder)) ?? boardIn(folder);
}

/** `folder` is a board's own folder, or the project that holds it. */
export function boardAt(folder: string): string {
  const isBoard =
    path.basename(folder) === BOARD_FOLDER ? statOf(folder)?.isDirectory() : statOf(path.join(folder, BOARD_FILE));
  const moved =
    path.basename(folder) === BOARD_FOLDER ? syncedInPlaceOf(path.dirname(folder), checkoutOf(folder)) : undefined;
  const root = moved ?? exactBoardIn(folder) ?? (isBoard && fs.realpathSync(folder));
  if (root) return root;
  throw new BoardError(
    'project_not_found',
    `There is no board at ${folder}.`,
    'Name a folder that holds .agboard, or .agboard itself.',
  );
}
