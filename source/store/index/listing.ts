// Which board files exist, and what `stat` says of each. This runs on every command, so it does little else.

import fs from 'node:fs';
import { epicFile, type Problem, taskFile, warning } from '../../model/board.ts';
import { BoardError, tryOr } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { parseEpicId, parseTaskId } from '../../model/requests/spelling.ts';
import { withCommas } from '../../text/numbers.ts';
import { LINK_REASON } from '../files.ts';
import {
  CHANGE_TIME,
  fileAt,
  firstTaskPosition,
  hasCoarseClock,
  type Inventory,
  isTooFresh,
  rearrangedStamps,
  SIZE,
  STAMP_LENGTH,
  type TaskFolders,
  taskPosition,
} from './inventory.ts';

// The folders under `tasks/` and `epics/`, and things there that look like a misplaced task or epic.

const JUNK = /^[.#]|~$|\.(sw.|tmp|bak|orig)$|^(Thumbs\.db|desktop\.ini|README\.md)$/i;

const stray = (file: string, reason: string, severity: Problem['severity'] = 'warning'): Problem => ({
  ...warning(file, reason),
  severity,
});

function rightName(parent: string, name: string): string {
  const stem = name.replace(/\.md$/i, '');
  if (parent === 'epics') return epicFile(parseEpicId(stem) ?? '<ID>');
  const id = parseTaskId(/^\d+/.exec(stem)?.[0] ?? '');
  return id ? taskFile(id) : 'tasks/<number>/TASK.md, with a free number';
}

function subfolders(root: string, parent: string, isValid: (name: string) => boolean, strays: Problem[]): string[] {
  const stats = fs.lstatSync(`${root}/${parent}`, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) {
    strays.push(
      stray(parent, stats.isSymbolicLink() ? LINK_REASON : 'This must be a folder. Move the file away.', 'error'),
    );
    return [];
  }
  const names: string[] = [];
  for (const entry of fs.readdirSync(`${root}/${parent}`, { withFileTypes: true })) {
    const { name } = entry;
    if (entry.isDirectory() && isValid(name)) names.push(name);
    else if (entry.isSymbolicLink() && !JUNK.test(name)) strays.push(stray(`${parent}/${name}`, LINK_REASON, 'error'));
    else if (!JUNK.test(name))
      strays.push(stray(`${parent}/${name}`, `This is not read. The right name is ${rightName(parent, name)}.`));
  }
  return names;
}

function misnamedFiles(root: string, file: string): Problem[] {
  const folder = file.slice(0, file.lastIndexOf('/'));
  const isText = (name: string): boolean => /\.(md|markdown|txt)$/i.test(name) && !name.startsWith('.');
  const names = tryOr(() => fs.readdirSync(`${root}/${folder}`), []).filter(isText);
  return names.map((name) => stray(`${folder}/${name}`, `This is not read. The right name is ${file}.`));
}

export type Listing = Inventory & { listedAt: number; strays: Problem[] };

/** Lets a watcher, which knows the folders that changed, skip `stat` on the other tasks. */
type Changes = { since: Listing; folders: ReadonlySet<string> };

const TASK_FOLDER = /^[1-9]\d{0,14}$/;
const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

/** A folder's stamp changes with its entries, so the names need no second read. Not so on FAT, nor surely on Windows. */
function listTaskFolders(root: string, listedAt: number, known?: TaskFolders): TaskFolders {
  const stats = fs.lstatSync(`${root}/tasks`, MAY_BE_MISSING);
  const isProof =
    stats && process.platform !== 'win32' && !hasCoarseClock(stats.ctimeMs) && !isTooFresh(stats.ctimeMs, listedAt);
  const stamp = isProof ? `${stats.ino} ${stats.nlink} ${stats.ctimeMs}` : '';
  if (stamp && stamp === known?.stamp) return known;
  const strays: Problem[] = [];
  const names = subfolders(root, 'tasks', (name) => TASK_FOLDER.test(name), strays);
  if (names.length > LIMITS.tasks) {
    throw new BoardError(
      'board_unavailable',
      `The board has more than the limit of ${withCommas(LIMITS.tasks)} tasks.`,
      'Move some task folders out of it.',
    );
  }
  return { stamp, ids: Array.from(new Float64Array(names.map(Number)).sort()), strays };
}

/** A missing file gets the size -1, and one that can't be examined a time that is never trusted. */
function stampFile(file: string, stamps: Float64Array, at: number): boolean {
  try {
    const stats = fs.lstatSync(file, MAY_BE_MISSING);
    stamps[at + SIZE] = stats?.size ?? -1;
    if (!stats) return false;
    stamps[at] = stats.ino;
    stamps[at + 2] = stats.mtimeMs;
    stamps[at + CHANGE_TIME] = stats.ctimeMs;
  } catch {
    stamps[at + CHANGE_TIME] = Infinity;
  }
  return true;
}

/** Fills in the stamps of the earlier listing, but for the folders that have changed since. */
function copyStamps({ since, folders }: Changes, listing: Listing): void {
  listing.stamps = rearrangedStamps(since, listing);
  for (const folder of folders) {
    const at = taskPosition(listing, Number(folder.replace('tasks/', ''))) * STAMP_LENGTH;
    if (at >= 0) listing.stamps.fill(0, at, at + STAMP_LENGTH);
  }
  listing.stamps.fill(0, 0, firstTaskPosition(listing) * STAMP_LENGTH);
}

export function listFiles(root: string, known?: TaskFolders, changes?: Changes): Listing {
  const listedAt = Date.now();
  const taskFolders = listTaskFolders(root, listedAt, known);
  const strays = [...taskFolders.strays];
  const epicIds = subfolders(root, 'epics', (name) => parseEpicId(name) === name, strays).sort();
  const { ids } = taskFolders;
  const blank = new Float64Array((1 + epicIds.length + ids.length) * STAMP_LENGTH);
  const listing: Listing = { epicIds, taskFolders, stamps: blank, listedAt, strays };
  if (changes) copyStamps(changes, listing);
  const { stamps } = listing;

  const first = firstTaskPosition(listing);
  const noteMissing = (position: number): void => void strays.push(...misnamedFiles(root, fileAt(listing, position)));
  for (let position = 0; position < first; position++) {
    const isThere = stampFile(`${root}/${fileAt(listing, position)}`, stamps, position * STAMP_LENGTH);
    if (!isThere && position > 0) noteMissing(position);
  }
  for (let position = first; position < first + ids.length; position++) {
    const at = position * STAMP_LENGTH;
    // A stamp that was copied from the last listing has a change time. Changed and missing files have none.
    if (stamps[at + CHANGE_TIME] !== 0) continue;
    if (!stampFile(`${root}/${taskFile(ids[position - first] ?? 0)}`, stamps, at)) noteMissing(position);
  }
  return listing;
}
