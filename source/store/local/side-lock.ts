// A lock for slow work beside the board, such as a commit or a sync. Writers of tasks don't wait for it.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import { ensureLocalFolder } from './local-state.ts';

const OPEN_FLAGS = fs.constants.O_RDWR | fs.constants.O_CREAT | (fs.constants.O_NOFOLLOW ?? 0);

/** Gives the function that releases it, or undefined if another process still holds it after `patienceMs`. */
export async function acquireSideLock(
  root: string,
  name: string,
  patienceMs: number,
): Promise<(() => void) | undefined> {
  const descriptor = fs.openSync(path.join(ensureLocalFolder(root), `${name}-lock`), OPEN_FLAGS);
  const deadline = performance.now() + patienceMs;
  while (!tryLock(descriptor)) {
    if (performance.now() >= deadline) {
      fs.closeSync(descriptor);
      return undefined;
    }
    await sleep(5 + Math.random() * 15);
  }
  return () => fs.closeSync(descriptor);
}
