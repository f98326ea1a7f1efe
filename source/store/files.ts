// Reading inside the board's folder. Links and special files are never followed or opened for long.
import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { FileFault, lineAt, tooLarge } from '../format/frontmatter/fault.ts';
import { systemCode } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';

export const LINK_REASON = 'This is a symbolic link, and the board follows none. Put the real file or folder here.';

// Without O_NONBLOCK, opening a named pipe would hang.
export const READ_FLAGS = fs.constants.O_RDONLY | (fs.constants.O_NOFOLLOW ?? 0) | (fs.constants.O_NONBLOCK ?? 0);

export function isMissing(error: unknown): boolean {
  return systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR';
}

/** For a step whose failure must not undo or hide work that is done. */
export function ifPossible(step: () => void): void {
  try {
    step();
  } catch (error) {
    if (!systemCode(error)) throw error;
  }
}

/** A task file is read up to the limit plus its reserve. Whether it may use the reserve is checked after parsing. */
const sizeLimitFor = (file: string): number =>
  LIMITS.fileBytes + (file.endsWith('TASK.md') ? LIMITS.taskReserveBytes : 0);

/** The bytes of a regular file, or undefined if there is none. */
export function readRegularFile(file: string, limit: number = sizeLimitFor(file)): Buffer | undefined {
  let descriptor: number;
  try {
    descriptor = fs.openSync(file, READ_FLAGS);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw systemCode(error) === 'ELOOP' ? new FileFault(LINK_REASON, null) : error;
  }
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw new FileFault('This is not a regular file. Replace it with one.', null);
    if (stats.size > limit) throw tooLarge(limit);
    const bytes = Buffer.allocUnsafe(stats.size);
    return bytes.subarray(0, fs.readSync(descriptor, bytes));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Throws if a folder on the way to `file`, which is relative to the board, is a link. */
export function refuseLinkedFolders(root: string, file: string): void {
  for (let folder = path.posix.dirname(file); folder !== '.'; folder = path.posix.dirname(folder)) {
    if (fs.lstatSync(path.join(root, folder), { throwIfNoEntry: false })?.isSymbolicLink()) {
      throw new FileFault(`${folder}: ${LINK_REASON}`, null);
    }
  }
}

export function readBoardFile(root: string, file: string, limit?: number): Buffer | undefined {
  refuseLinkedFolders(root, file);
  return readRegularFile(path.join(root, file), limit);
}

export function decodeText(bytes: Buffer): string {
  const text = bytes.toString();
  if (isUtf8(bytes)) return text;
  throw new FileFault('The file is not UTF-8. Save it again as UTF-8.', lineAt(text, text.indexOf('\ufffd')));
}
