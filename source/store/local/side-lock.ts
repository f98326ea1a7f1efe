// A lock for slow work beside the board, such as a commit or a sync. Writers of tasks don't wait for it.
import fs from 'node:fs';
import path from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { waitForLock } from '../lock-loop.ts';
import { ensureLocalFolder } from './local-state.ts';

const OPEN_FLAGS = fs.constants.O_RDWR | fs.constants.O_CREAT | (fs.constants.O_NOFOLLOW ?? 0);

/** Gives the function that releases it, or undefined if another process holds it. By default it does not wait. */
export async function acquireSideLock(
  root: string,
  name: string,
  keepWaiting = (): boolean => false,
): Promise<(() => void) | undefined> {
  const descriptor = fs.openSync(path.join(ensureLocalFolder(root), `${name}-lock`), OPEN_FLAGS);
  const close = (): void => fs.closeSync(descriptor);
  if (await waitForLock(() => tryLock(descriptor), keepWaiting)) return close;
  close();
  return undefined;
}
