// Kernel locks, which end with their holder. So a free lock also proves that whoever held it is gone.
import fs from 'node:fs';
import path from 'node:path';
import { tryLock, unlock } from 'fs-native-extensions';
import { ifPossible } from '../files.ts';
import { waitForLock } from '../lock-loop.ts';
import { ensurePrivateFolder, workPath } from './place.ts';

/** A child process that is given `descriptor` keeps the lock held if this process is killed. */
export type WorkLock = { descriptor: number; release: () => void };

export function tryLockFile(file: string): WorkLock | undefined {
  ensurePrivateFolder(path.dirname(file));
  const descriptor = fs.openSync(file, 'a+', 0o600);
  // Its last holder may have deleted the file after it was opened here.
  if (tryLock(descriptor) && fs.statSync(file, { throwIfNoEntry: false })?.ino === fs.fstatSync(descriptor).ino) {
    const release = (): void => {
      fs.rmSync(file, { force: true });
      unlock(descriptor);
      fs.closeSync(descriptor);
    };
    return { descriptor, release };
  }
  fs.closeSync(descriptor);
  return undefined;
}

export const tryWorkLock = (root: string, name: string): WorkLock | undefined =>
  tryLockFile(workPath(root, 'locks', name));

export async function awaitWorkLock(root: string, name: string, signal?: AbortSignal): Promise<WorkLock> {
  return waitForLock(() => {
    signal?.throwIfAborted();
    return tryWorkLock(root, name);
  });
}

export async function withWorkLock<T>(
  root: string,
  name: string,
  work: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const lock = await awaitWorkLock(root, name, signal);
  try {
    return await work();
  } finally {
    lock.release();
  }
}

/** Takes a shared lock for a moment, so that two who ask at once don't take each other for the holder. */
export function isLocked(file: string): boolean {
  let isHeld = false;
  ifPossible(() => {
    const descriptor = fs.openSync(file, 'r');
    isHeld = !tryLock(descriptor, { shared: true });
    fs.closeSync(descriptor);
  });
  return isHeld;
}
