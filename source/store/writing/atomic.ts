// Changes that appear whole or not at all. No library lets a writer check the file and the lock just before the rename.
import fs from 'node:fs';
import path from 'node:path';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { BoardError, systemCode } from '../../model/errors.ts';
import { ifPossible, readRegularFile, refuseLinkedFolders } from '../files.ts';
import type { Lock } from './lock.ts';

export type Writer = { root: string; lock: Lock };

/** The lock file or a temporary file was deleted, so the writer must take the lock again and start over. */
export class LockLost extends Error {}

const PASSING_FAILURES = new Set(['EPERM', 'EACCES', 'EBUSY']);
const RENAME_TRIES = 12;

function writeSynced(file: string, content: Buffer | string): void {
  fs.writeFileSync(file, content, { flag: 'wx', flush: true });
}

/** An agent that is root in its container must not take a file away from the person. */
function copyPermissions(file: string, { uid, gid, mode }: fs.Stats): void {
  ifPossible(() => fs.chownSync(file, uid, gid));
  ifPossible(() => fs.chmodSync(file, mode));
}

/** Windows and some shared file systems can't sync a folder, and by now the change is made. */
function syncFolder(folder: string): void {
  ifPossible(() => {
    const descriptor = fs.openSync(folder, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** On Windows a rename fails while a scanner or an indexer has the file open, so it is tried for about 1.5 s. */
function rename(lock: Lock, from: string, to: string, isStillWanted: () => boolean): boolean {
  for (let tries = 1; ; tries++) {
    if (!lock.isHeld()) throw new LockLost();
    if (!isStillWanted()) return false;
    try {
      fs.renameSync(from, to);
      return true;
    } catch (error) {
      if (tries === RENAME_TRIES || !PASSING_FAILURES.has(systemCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, tries * 20);
    }
  }
}

function withTemporary(writer: Writer, file: string, work: (temporary: string, target: string) => boolean): boolean {
  const temporary = writer.lock.temporaryPath();
  const target = path.join(writer.root, file);
  let isDone: boolean;
  try {
    refuseLinkedFolders(writer.root, file);
    isDone = work(temporary, target);
  } catch (error) {
    if (error instanceof FileFault)
      throw new BoardError('file_invalid', `${file}: ${error.message}`, 'Mend it and try again.');
    // `git clean` may reach the temporary file before the lock file.
    throw systemCode(error) === 'ENOENT' ? new LockLost() : error;
  } finally {
    ifPossible(() => fs.rmSync(temporary, { recursive: true, force: true }));
  }
  if (isDone) syncFolder(path.dirname(target));
  writer.lock.showProgress();
  return isDone;
}

/** Editors take no lock: false means that the file doesn't hold `expected` any more, and nothing was written. */
export function replaceFile(writer: Writer, file: string, content: Buffer | string, expected: Buffer): boolean {
  return withTemporary(writer, file, (temporary, target) => {
    const stats = fs.lstatSync(target, { throwIfNoEntry: false });
    if (!stats) return false;
    fs.accessSync(target, fs.constants.W_OK);
    writeSynced(temporary, content);
    copyPermissions(temporary, stats);
    return rename(writer.lock, temporary, target, () => readRegularFile(target)?.equals(expected) ?? false);
  });
}

/** False means that the name is taken. A new folder appears together with its file. */
export function createFile(writer: Writer, file: string, content: Buffer | string): boolean {
  return withTemporary(writer, file, (temporary, target) => {
    const isFree = (): boolean => !fs.lstatSync(target, { throwIfNoEntry: false });
    const folder = path.dirname(target);
    if (fs.existsSync(folder)) {
      writeSynced(temporary, content);
      return rename(writer.lock, temporary, target, isFree);
    }
    fs.mkdirSync(temporary);
    writeSynced(path.join(temporary, path.basename(target)), content);
    syncFolder(temporary);
    fs.mkdirSync(path.dirname(folder), { recursive: true });
    if (!rename(writer.lock, temporary, folder, () => !fs.existsSync(folder))) return false;
    if (isFree()) {
      // Whatever was deleting `.local/` emptied the folder just before it moved.
      ifPossible(() => fs.rmdirSync(folder));
      throw new LockLost();
    }
    syncFolder(path.dirname(folder));
    return true;
  });
}

export function removeFolder(writer: Writer, folder: string): void {
  withTemporary(writer, folder, (temporary, target) => rename(writer.lock, target, temporary, () => true));
}
