// `.local/` holds this machine's state. Losing it, or being unable to write it, costs time only.
import fs from 'node:fs';
import path from 'node:path';
import { countedId } from '../../model/board.ts';
import { BoardError, systemCode, tryOr } from '../../model/errors.ts';
import { ifPossible, readBoardFile } from '../files.ts';

export const LOCAL = '.local';
export const SAVING_PREFIX = 'saving-';

/** Creates the folder, but never the board around it. */
export function ensureLocalFolder(root: string, subfolder = '.'): string {
  let folder = root;
  for (const name of [LOCAL, subfolder]) {
    folder = path.join(folder, name);
    const stats = fs.lstatSync(folder, { throwIfNoEntry: false });
    if (stats?.isDirectory()) continue;
    if (stats)
      throw new BoardError('file_error', `${folder} is not a real folder.`, 'Delete it: it holds no board data.');
    try {
      fs.mkdirSync(folder);
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
    }
    if (name === LOCAL) fs.writeFileSync(path.join(folder, '.gitignore'), '*\n');
  }
  return folder;
}

/** `name` may have one folder before it, as in `sessions/abc`. */
export function readLocal(root: string, name: string): Buffer | undefined {
  return tryOr(() => readBoardFile(root, `${LOCAL}/${name}`, 256 * 2 ** 20), undefined);
}

/** Replaces the file whole, without a sync, and says whether that worked. */
export function saveLocal(root: string, name: string, content: string | Buffer | Buffer[]): boolean {
  const temporary = path.join(root, LOCAL, SAVING_PREFIX + Math.random().toString(36).slice(2));
  try {
    const folder = ensureLocalFolder(root, path.dirname(name));
    for (const [at, part] of [content].flat().entries())
      fs.writeFileSync(temporary, part, { flag: at === 0 ? 'wx' : 'a' });
    fs.renameSync(temporary, path.join(folder, path.basename(name)));
    return true;
  } catch {
    fs.rm(temporary, { force: true }, () => {});
    return false;
  }
}

export function removeLocal(root: string, name: string): void {
  ifPossible(() => fs.rmSync(path.join(root, LOCAL, name), { force: true }));
}

/** The highest task ID that this clone has seen, on any branch. */
export function highestSeenId(root: string): number {
  const id = Number(readLocal(root, 'highest-id')?.toString());
  return Number.isSafeInteger(id) ? countedId(id) : 0;
}

export function rememberId(root: string, id: number): void {
  if (countedId(id) > highestSeenId(root)) saveLocal(root, 'highest-id', `${id}\n`);
}
