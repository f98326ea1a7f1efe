import fs from 'node:fs';
import path from 'node:path';
import { systemCode } from '../../model/errors.ts';
import { ensureLocalFolder } from '../local/local-state.ts';

/** `to` appears whole or not at all. Across file systems, a kill can leave `from` there as well. */
export function moveFolder(from: string, to: string): void {
  fs.mkdirSync(path.dirname(to), { recursive: true });
  try {
    fs.renameSync(from, to);
  } catch (error) {
    // Windows renames no folder that has a file open in it, such as the lock.
    if (systemCode(error) !== 'EXDEV' && systemCode(error) !== 'EPERM') throw error;
    const copy = `${to}.moving`;
    fs.rmSync(copy, { recursive: true, force: true });
    fs.cpSync(from, copy, {
      recursive: true,
      preserveTimestamps: true,
      verbatimSymlinks: true,
      filter: (file) => !/[\\/]\.local[\\/](\w+-)?lock$/.test(file),
    });
    fs.renameSync(copy, to);
    fs.rmSync(from, { recursive: true, force: true });
  }
}

/** Clears the place of `folder`, and keeps what was there in the `.local/` of the board `root`. */
export function setFolderAside(folder: string, root: string): void {
  if (fs.existsSync(folder)) moveFolder(folder, path.join(ensureLocalFolder(root, 'replaced'), `board-${Date.now()}`));
}

export function ensureFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true });
}
