// Changes that appear whole or not at all. No library lets a writer check the file and the lock just before the rename.
import fs from 'node:fs';
import path from 'node:path';
import { FileFault } from '../../format/frontmatter/fault.ts';
import { BoardError, systemCode } from '../../model/errors.ts';
import { ifPossible, readBoardFile, refuseLinkedFolders } from '../files.ts';
import { keepVersion } from '../kept/writes.ts';
import type { Lock } from './lock.ts';

/** With `keptFolder`, each version that is written is also kept there. See store/kept/. */
export type Writer = { root: string; lock: Lock; keptFolder?: string | undefined };

type Content = Buffer | string;

/** The lock file or a temporary file was deleted, so the writer must take the lock again and start over. */
export class LockLost extends Error {}

const PASSING_FAILURES = new Set(['EPERM', 'EACCES', 'EBUSY']);
const RENAME_TRIES = 12;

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

/** A change that lies ready under a temporary name. */
export type Staged = {
  file: string;
  temporary: string;
  /** Where the content is: `temporary` itself, or a file in it if a whole new folder is staged. */
  content: string;
  /** Renames it into place. False means that the target is no longer as expected, and nothing was written. */
  publish: () => boolean;
  /** The folders that must be synced after that. */
  folders: string[];
};

/** Runs a step of writing `file`, and gives its failures their meaning. */
export function guarded<T>(file: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    if (error instanceof FileFault)
      throw new BoardError('file_invalid', `${file}: ${error.message}`, 'Mend it and try again.');
    // `git clean` may reach the temporary file before the lock file.
    throw systemCode(error) === 'ENOENT' ? new LockLost() : error;
  }
}

export function discard(temporary: string): void {
  ifPossible(() => fs.rmSync(temporary, { recursive: true, force: true }));
}

function stage(writer: Writer, file: string, work: (temporary: string, target: string) => Staged): Staged {
  const temporary = writer.lock.temporaryPath();
  try {
    return guarded(file, () => {
      refuseLinkedFolders(writer.root, file);
      return work(temporary, path.join(writer.root, file));
    });
  } catch (error) {
    discard(temporary);
    throw error;
  }
}

/** Once the change is published, its version is kept too. Null stands for no file. */
function keeping({ keptFolder }: Writer, staged: Staged, before: Buffer | null, after: Content | null): Staged {
  if (!keptFolder) return staged;
  function publish(): boolean {
    const isDone = staged.publish();
    if (isDone && keptFolder) keepVersion(keptFolder, staged.file, before, after === null ? null : Buffer.from(after));
    return isDone;
  }
  return { ...staged, publish };
}

/** With `flush`, the content is on the disk when this returns. Without it, the caller must sync it. */
export function stageReplacement(
  writer: Writer,
  file: string,
  content: Content,
  expected: Buffer,
  flush: boolean,
): Staged {
  return stage(writer, file, (temporary, target) => {
    const stats = fs.lstatSync(target, { throwIfNoEntry: false });
    if (stats) fs.accessSync(target, fs.constants.W_OK);
    fs.writeFileSync(temporary, content, { flag: 'wx', flush });
    if (stats) copyPermissions(temporary, stats);
    const isUnchanged = (): boolean => Boolean(stats && readBoardFile(writer.root, file)?.equals(expected));
    const publish = (): boolean => rename(writer.lock, temporary, target, isUnchanged);
    const staged = { file, temporary, content: temporary, publish, folders: [path.dirname(target)] };
    return keeping(writer, staged, expected, content);
  });
}

export function isFreeName(root: string, file: string): boolean {
  return !fs.lstatSync(path.join(root, file), { throwIfNoEntry: false });
}

/** A new folder appears together with its file. `flush` is as above. */
export function stageCreation(writer: Writer, file: string, content: Content, flush: boolean): Staged {
  return stage(writer, file, (temporary, target) => {
    const isFree = (): boolean => isFreeName(writer.root, file);
    const folder = path.dirname(target);
    if (fs.existsSync(folder)) {
      fs.writeFileSync(temporary, content, { flag: 'wx', flush });
      const publish = (): boolean => rename(writer.lock, temporary, target, isFree);
      return keeping(writer, { file, temporary, content: temporary, publish, folders: [folder] }, null, content);
    }
    const inside = path.join(temporary, path.basename(target));
    fs.mkdirSync(temporary);
    fs.writeFileSync(inside, content, { flag: 'wx', flush });
    if (flush) syncFolder(temporary);
    function publish(): boolean {
      fs.mkdirSync(path.dirname(folder), { recursive: true });
      if (!rename(writer.lock, temporary, folder, () => !fs.existsSync(folder))) return false;
      if (!isFree()) return true;
      // Whatever was deleting `.local/` emptied the folder just before it moved.
      ifPossible(() => fs.rmdirSync(folder));
      throw new LockLost();
    }
    const staged = { file, temporary, content: inside, publish, folders: [path.dirname(folder)] };
    return keeping(writer, staged, null, content);
  });
}

function commit(writer: Writer, { file, temporary, publish, folders }: Staged): boolean {
  let isDone: boolean;
  try {
    isDone = guarded(file, publish);
  } finally {
    discard(temporary);
  }
  if (isDone) for (const folder of folders) syncFolder(folder);
  writer.lock.showProgress();
  return isDone;
}

/** Editors take no lock: false means that the file doesn't hold `expected` any more, and nothing was written. */
export function replaceFile(writer: Writer, file: string, content: Content, expected: Buffer): boolean {
  return commit(writer, stageReplacement(writer, file, content, expected, true));
}

/** False means that the name is taken. */
export function createFile(writer: Writer, file: string, content: Content): boolean {
  return commit(writer, stageCreation(writer, file, content, true));
}

/** `file` names what is removed in the kept versions, such as a task's own file. */
export function removeFolder(writer: Writer, folder: string, file: string = folder): void {
  const removal = stage(writer, folder, (temporary, target) => {
    const publish = (): boolean => rename(writer.lock, target, temporary, () => true);
    return { file, temporary, content: temporary, publish, folders: [path.dirname(target)] };
  });
  commit(writer, keeping(writer, removal, null, null));
}
