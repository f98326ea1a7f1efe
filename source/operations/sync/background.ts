// When a sync starts by itself. Every command comes through here, so it loads nothing that syncs.
import { millisecondsSinceSyncStarted, spawnSyncProcess } from '../../store/sync/background.ts';
import { isSynced } from '../../store/sync/home.ts';

const FETCH_EVERY_MS = 15_000;
const TICK_MS = 1000;

export const syncsByItself = (root: string): boolean => isSynced(root) && process.env.AGBOARD_SYNC !== 'manual';

/** Starts a background sync after a change, if the board syncs by itself. It never waits or fails. */
export async function syncSoon(root: string): Promise<void> {
  if (!syncsByItself(root)) return;
  const { acquireSideLock } = await import('../../store/local/side-lock.ts');
  const leaveQueue = await acquireSideLock(root, 'queue').catch(() => undefined);
  // The queue's lock is held by a sync that has not begun yet, and that one will send this change.
  if (!leaveQueue) return;
  leaveQueue();
  await spawnSyncProcess(root);
}

export async function syncIfDue(root: string): Promise<void> {
  if (syncsByItself(root) && millisecondsSinceSyncStarted(root) >= FETCH_EVERY_MS - 2 * TICK_MS) await syncSoon(root);
}

/** Fetches regularly for a long-lived process, such as the board or a runner. Gives the function that stops it. */
export function keepFetching(root: string): () => void {
  const timer = isSynced(root) ? setInterval(() => void syncIfDue(root), TICK_MS).unref() : undefined;
  return () => clearInterval(timer);
}
