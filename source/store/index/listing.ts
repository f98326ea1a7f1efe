// Which board files exist, and what `stat` says of each. This runs on every command, so it does little else.

import fs from 'node:fs';
import { type Problem, taskFile } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { parseEpicId } from '../../model/requests/spelling.ts';
import { withCommas } from '../../text/numbers.ts';
import { misnamedFiles, subfolders } from './folders.ts';
import {
  CHANGE_TIME,
  fileAt,
  firstTaskPosition,
  hasCoarseClock,
  type Inventory,
  isTooFresh,
  positionIn,
  SIZE,
  STAMP_LENGTH,
  type TaskFolders,
} from './inventory.ts';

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

/** Gives a function that fills in a task's stamp from the earlier listing, or says that it can't. */
function stampCopier({ since, folders }: Changes, listing: Listing): (id: number, position: number) => boolean {
  const changedIds = new Set([...folders].map((folder) => Number(folder.replace('tasks/', ''))));
  return (id, position) => {
    const from = positionIn(since, listing, position) * STAMP_LENGTH;
    if (from < 0 || since.stamps[from + SIZE] === -1 || changedIds.has(id)) return false;
    for (let field = 0; field < STAMP_LENGTH; field++)
      listing.stamps[position * STAMP_LENGTH + field] = since.stamps[from + field] ?? 0;
    return true;
  };
}

export function listFiles(root: string, known?: TaskFolders, changes?: Changes): Listing {
  const listedAt = Date.now();
  const taskFolders = listTaskFolders(root, listedAt, known);
  const strays = [...taskFolders.strays];
  const epicIds = subfolders(root, 'epics', (name) => parseEpicId(name) === name, strays).sort();
  const { ids } = taskFolders;
  const stamps = new Float64Array((1 + epicIds.length + ids.length) * STAMP_LENGTH);
  const listing = { epicIds, taskFolders, stamps, listedAt, strays };

  const first = firstTaskPosition(listing);
  const copyUnchanged = changes && stampCopier(changes, listing);
  const noteMissing = (position: number): void => void strays.push(...misnamedFiles(root, fileAt(listing, position)));
  for (let position = 0; position < first; position++) {
    const isThere = stampFile(`${root}/${fileAt(listing, position)}`, stamps, position * STAMP_LENGTH);
    if (!isThere && position > 0) noteMissing(position);
  }
  for (let position = first; position < first + ids.length; position++) {
    const id = ids[position - first] ?? 0;
    if (copyUnchanged?.(id, position)) continue;
    if (!stampFile(`${root}/${taskFile(id)}`, stamps, position * STAMP_LENGTH)) noteMissing(position);
  }
  return listing;
}
