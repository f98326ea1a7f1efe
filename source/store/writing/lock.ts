// One writer at a time. The lock is the kernel's, so it ends with its holder and needs no process IDs.
import fs from 'node:fs';
import path from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { BoardError } from '../../model/errors.ts';
import { isReadOnlyRole } from '../../model/team/roles.ts';
import { boardGone } from '../board-errors.ts';
import { ifPossible, isMissing } from '../files.ts';
import { ensureLocalFolder, SAVING_PREFIX } from '../local/local-state.ts';
import { waitForLock } from '../lock-loop.ts';

export type Lock = {
  /** A fresh path for something that will be renamed into the board. */
  temporaryPath: () => string;
  /** False once the lock file has been deleted, since another writer may then hold a new one. */
  isHeld: () => boolean;
  /** Tells waiting writers that the holder is not stuck. */
  showProgress: () => void;
  release: () => void;
};

const PATIENCE_MS = 10_000;
const TEMPORARY_PREFIX = 'writing-';
const OPEN_FLAGS = fs.constants.O_RDWR | fs.constants.O_CREAT | (fs.constants.O_NOFOLLOW ?? 0);

function isFileAt(descriptor: number, file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false })?.ino === fs.fstatSync(descriptor).ino;
}

/**
 * Clears what a crash left. This also fences off a writer whose lock file was deleted: it checks its lock after
 * writing its temporary file, so either that check fails, or the file is taken away here before it can be renamed.
 */
function clearTemporaries(folder: string, temporaryPath: () => string): void {
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    const isAbandonedSave =
      name.startsWith(SAVING_PREFIX) &&
      Date.now() - (fs.lstatSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > 60_000;
    if (!name.startsWith(TEMPORARY_PREFIX) && !isAbandonedSave) continue;
    // Renamed first, because emptying a folder is not atomic. Whatever can't be removed waits for the next writer.
    const doomed = temporaryPath();
    ifPossible(() => fs.renameSync(file, doomed));
    for (const each of [doomed, file]) ifPossible(() => fs.rmSync(each, { recursive: true, force: true }));
  }
}

function heldLock(descriptor: number, file: string): Lock {
  const folder = path.dirname(file);
  const lock: Lock = {
    temporaryPath: () => path.join(folder, TEMPORARY_PREFIX + Math.random().toString(36).slice(2)),
    isHeld: () => isFileAt(descriptor, file),
    showProgress: () => ifPossible(() => fs.writeSync(descriptor, '.', 0)),
    release: () => fs.closeSync(descriptor),
  };
  lock.showProgress();
  clearTemporaries(folder, lock.temporaryPath);
  return lock;
}

/** Gives the lock, or else the time when its holder last showed progress. */
function attempt(root: string): Lock | number {
  let descriptor: number | undefined;
  try {
    const file = path.join(ensureLocalFolder(root), 'lock');
    descriptor = fs.openSync(file, OPEN_FLAGS);
    if (!tryLock(descriptor) || !isFileAt(descriptor, file)) return fs.fstatSync(descriptor).mtimeMs;
    const lock = heldLock(descriptor, file);
    descriptor = undefined;
    return lock;
  } catch (error) {
    if (!isMissing(error)) throw error;
    if (!fs.existsSync(root)) throw boardGone(root);
    return 0;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** `keepWaiting` is for a caller with a deadline of its own. */
export async function acquireLock(root: string, keepWaiting: () => boolean = () => true): Promise<Lock> {
  if (isReadOnlyRole(process.env.AGBOARD_ROLE))
    throw new BoardError('human_only', 'A reviewer or a planner may not change the board.', 'Say it in your result.');
  let progress = { mark: -1, seenAt: 0 };
  const tryOnce = (): Lock | undefined => {
    const result = attempt(root);
    if (typeof result !== 'number') return result;
    if (result !== progress.mark) progress = { mark: result, seenAt: performance.now() };
    if (performance.now() - progress.seenAt <= PATIENCE_MS) return undefined;
    const reason = 'Try again. If it lasts, end the agboard process that is stopped or stuck.';
    throw new BoardError('database_busy', 'Another writer has held the board for 10 s without progress.', reason);
  };
  const lock = await waitForLock(tryOnce, keepWaiting);
  if (!lock) throw new BoardError('database_busy', 'Another writer holds the board.', 'Try again.');
  return lock;
}

/** For work on the board's files that needs no readable board. A change to a task goes through `transact`. */
export async function withBoardLock<T>(
  root: string,
  work: (writer: { root: string; lock: Lock }) => T | Promise<T>,
): Promise<T> {
  const lock = await acquireLock(root);
  try {
    return await work({ root, lock });
  } finally {
    lock.release();
  }
}
