// Where a board in the working tree keeps what `git stash`, `reset` and `clean` must not reach: inside git's own folder.
// Nothing here may fail a write, since a sandbox often forbids that folder.

import fs from 'node:fs';
import path from 'node:path';
import { checkoutOf, readOrEmpty } from '../../git/checkout.ts';
import { countedId } from '../../model/board.ts';
import { tryOr } from '../../model/errors.ts';
import { ifPossible } from '../files.ts';

export const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** Holds a folder for each board that has been at `root`, by its ID. Undefined where git can't take anything away. */
export function keptPlaceOf(root: string): string | undefined {
  const checkout = checkoutOf(path.dirname(root));
  const isInGitFolder = fs.existsSync(path.join(root, '..', 'HEAD')) && fs.existsSync(path.join(root, '..', 'objects'));
  if (!checkout || isInGitFolder) return undefined;
  return path.join(checkout.gitFolder, 'agboard-kept', encodeURIComponent(path.relative(checkout.top, root)));
}

/** The folder may not exist yet. */
export function keptFolder(root: string, boardId: string): string | undefined {
  const place = keptPlaceOf(root);
  return place && path.join(place, boardId);
}

export function namesIn(folder: string): string[] {
  return tryOr(() => fs.readdirSync(folder).sort(), []);
}

/** For a board whose BOARD.md is gone: the ID of the last one at `root` that had a task. */
export function lastKeptBoardId(root: string): string | undefined {
  const place = keptPlaceOf(root);
  if (!place) return undefined;
  const usedAt = (id: string): number =>
    fs.statSync(path.join(place, id, 'highest-id'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return namesIn(place)
    .filter((id) => usedAt(id) > Date.now() - KEPT_MS)
    .sort((left, right) => usedAt(left) - usedAt(right))
    .at(-1);
}

/** Needs the board's lock. */
export function saveKept(folder: string, name: string, content: string): void {
  ifPossible(() => {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(path.join(folder, 'saving'), content);
    fs.renameSync(path.join(folder, 'saving'), file);
  });
}

export function highestKeptId(folder: string | undefined): number {
  return folder ? countedId(Number(readOrEmpty(folder, 'highest-id')) || 0) : 0;
}

/** Of any board that has been at `root`, for a merge, in which BOARD.md may be unreadable. */
export function highestKeptIdAt(root: string): number {
  const place = keptPlaceOf(root);
  return place ? Math.max(0, ...namesIn(place).map((id) => highestKeptId(path.join(place, id)))) : 0;
}

export function keepHighestId(folder: string | undefined, id: number): void {
  if (folder && id > highestKeptId(folder)) saveKept(folder, 'highest-id', `${id}\n`);
}
