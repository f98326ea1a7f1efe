// Syncing on request, and in the background.

import { setTimeout as sleep } from 'node:timers/promises';
import { RemoteError } from '../../git/sync/remote.ts';
import { formatTime } from '../../model/time.ts';
import { acquireSideLock } from '../../store/local/side-lock.ts';
import { isSynced } from '../../store/sync/home.ts';
import { updateSyncState } from '../../store/sync/state.ts';
import { syncSoon, syncsByItself } from './background.ts';
import type { BoardBranch } from './board-branch.ts';
import { commitFiles, Exchange, noteFailure, withBranch } from './exchange.ts';
import { lateChanges, oldCopyAround, takeInLateChanges } from './old-copy.ts';
import { countChanges, type SyncStatus, statusOf } from './status.ts';

/** With `cwd`, changes to an old `.agboard/` in that checkout are taken in too. */
export type SyncOptions = { cwd?: string | undefined; isInteractive?: boolean | undefined };

export const PATIENCE_MS = 15_000;
/** Commands come in bursts, and one commit can take them all. */
const BATCHING_MS = 400;

/** Trouble with the remote is part of the status. Trouble on this machine is thrown as well. */
export async function syncBranch(
  branch: BoardBranch,
  { cwd, isInteractive = false }: SyncOptions,
): Promise<SyncStatus> {
  const exchange = branch.remote && new Exchange(branch, branch.remote, { patienceMs: PATIENCE_MS, isInteractive });
  const copy = cwd && oldCopyAround(branch, cwd);
  try {
    if (copy) {
      await commitFiles(branch);
      await takeInLateChanges(branch, await lateChanges(branch, copy));
    }
    if (exchange) await exchange.sync();
    else {
      await commitFiles(branch);
      updateSyncState(branch.root, { lastSyncAt: formatTime(), error: null });
    }
    return statusOf(branch, { ahead: 0, behind: 0 });
  } catch (error) {
    await noteFailure(branch, error);
    if (!(error instanceof RemoteError)) throw error;
    return statusOf(branch, await countChanges(branch));
  }
}

/** For a sync that someone asked for, and whose result they will read. */
export async function syncAndReport(branch: BoardBranch, options: SyncOptions): Promise<SyncStatus> {
  const status = await syncBranch(branch, options);
  const takenIn = await branch.describeArrivals();
  return { ...status, ...(takenIn.length > 0 && { takenIn }) };
}

/** Files that were refused are named until this has reported them once. */
export function syncNow(root: string, options: SyncOptions = {}): Promise<SyncStatus> {
  return withBranch(root, async (branch) => {
    const status = await syncAndReport(branch, options);
    updateSyncState(root, { refused: [] });
    return status;
  });
}

/** False for a board that doesn't sync by itself. Trouble is left to the next sync, and to the status. */
export async function syncIfSynced(root: string): Promise<boolean> {
  if (!syncsByItself(root)) return false;
  await withBranch(root, (branch) => syncBranch(branch, {})).catch(() => {});
  return true;
}

/** What the background process does. If another is already waiting for its turn, that one will see every change. */
export async function syncInBackground(root: string): Promise<void> {
  let leaveQueue = isSynced(root) ? await acquireSideLock(root, 'queue') : undefined;
  if (!leaveQueue) return;
  try {
    await sleep(BATCHING_MS);
    await withBranch(root, (branch) => {
      leaveQueue = void leaveQueue?.();
      return syncBranch(branch, {});
    });
  } finally {
    leaveQueue?.();
  }
}

/** Commits the live files, and leaves the push to the background. `commit` is null if nothing had changed. */
export async function commitNow(root: string): Promise<{ commit: string | null; changes: string[] }> {
  const committed = await withBranch(root, async (branch) => {
    const changes = await commitFiles(branch);
    return { commit: (changes.length > 0 && branch.tip) || null, changes };
  });
  await syncSoon(root);
  return committed;
}
