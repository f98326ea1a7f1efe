// The board's folder while a merge has stopped in it. BOARD.md may hold markers then, so nothing here needs it.

import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { ifReadable } from '../format/frontmatter/fault.ts';
import { uidOf } from '../merge/file/merge-file.ts';
import { countedId, taskFile } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { readBoardFile } from './files.ts';
import { highestKeptIdAt } from './kept/folder.ts';
import { highestSeenId, LOCAL, saveLocal } from './local/local-state.ts';
import { taskIdsIn } from './reading/read-items.ts';
import { createFile, removeFolder, replaceFile, type Writer } from './writing/atomic.ts';

export function hasWorkingFile(root: string, file: string): boolean {
  return fs.existsSync(path.join(root, file));
}

export function readWorkingFile(root: string, file: string): Buffer | undefined {
  return ifReadable(() => readBoardFile(root, file, 2 ** 30));
}

/** Tells contents apart without keeping them. A missing file's is empty. */
export function fingerprintOf(content: Buffer | string | undefined): string {
  return content === undefined ? '' : createHash('sha256').update(content).digest('hex');
}

/** `old` is what the file held when it was read. */
export function putWorkingFile(writer: Writer, file: string, content: Buffer | string, old: Buffer | undefined): void {
  if (
    old
      ? old.equals(Buffer.from(content)) || replaceFile(writer, file, content, old)
      : createFile(writer, file, content)
  )
    return;
  throw new BoardError('database_busy', `Another program has just changed ${file}.`, 'Run `agboard resolve` again.');
}

/** Also removes the folders that are empty afterwards. */
export function removeWorkingFile(writer: Writer, file: string): void {
  if (!fs.lstatSync(path.join(writer.root, file), { throwIfNoEntry: false })) return;
  removeFolder(writer, file);
  for (let folder = path.posix.dirname(file); folder.includes('/'); folder = path.posix.dirname(folder)) {
    if (fs.readdirSync(path.join(writer.root, folder)).length > 0) return;
    removeFolder(writer, folder);
  }
}

/** Gives the copy's path. */
export function keepCopy(root: string, file: string, bytes: Buffer): string {
  const name = `replaced/${file.replaceAll('/', '-')}`;
  if (saveLocal(root, name, bytes)) return `${LOCAL}/${name}`;
  throw new BoardError('file_error', `No copy of ${file} can be kept in ${LOCAL}/.`, 'Check the free disk space.');
}

export function highestIdIn(root: string): number {
  return taskIdsIn(root).reduce(
    (highest, id) => Math.max(highest, countedId(id)),
    Math.max(highestSeenId(root), highestKeptIdAt(root)),
  );
}

/** By uid, the IDs of the tasks whose file `isKnown` does not know. */
export function idsOfNewTasks(root: string, isKnown: (file: string) => boolean): Map<string | undefined, number> {
  const ids = taskIdsIn(root).filter((id) => !isKnown(taskFile(id)));
  return new Map(ids.map((id) => [uidOf(`${readWorkingFile(root, taskFile(id)) ?? ''}`), id]));
}
