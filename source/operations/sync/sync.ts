// Syncing on request, and in the background.

import { setTimeout as sleep } from 'node:timers/promises';
import { RemoteError } from '../../git/remote.ts';
import { BOARD_FILE, type Problem, warning } from '../../model/board.ts';
import type { SyncStatus } from '../../model/schemas/results.ts';
import { formatTime } from '../../model/time.ts';
import { acquireSideLock } from '../../store/local/side-lock.ts';
import { isSynced } from '../../store/sync/home.ts';
import { updateSyncState } from '../../store/sync/state.ts';
import { plural } from '../../text/numbers.ts';
import { syncSoon, syncsByItself } from './background.ts';
import { BoardBranch } from './board-branch.ts';
import { commitFiles, Exchange, noteFailure, withBranch } from './exchange.ts';
import { lateChanges, oldCopyAround, takeInLateChanges } from './old-copy.ts';
import { countChanges, statusOf } from './status.ts';

/** With `cwd`, changes to an old `.agboard/` in that checkout are taken in too. */
export type SyncOptions = { cwd?: string | undefined; isInteractive?: boolean | undefined };

export const PATIENCE_MS = 15_000;
/** A background sync waits this long, so that a burst of commands becomes one commit. */
const BATCHING_MS = 400;

/** A remote's failure is returned in the status. A local failure is recorded there too, and then thrown. */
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

/** Syncs, and lists what was taken in. */
export async function syncAndReport(branch: BoardBranch, options: SyncOptions): Promise<SyncStatus> {
  const status = await syncBranch(branch, options);
  const takenIn = await branch.describeArrivals();
  return { ...status, ...(takenIn.length > 0 && { takenIn }) };
}

/** `agboard sync`. Once it has reported the files that were refused from the remote, the status stops naming them. */
export function syncNow(root: string, options: SyncOptions = {}): Promise<SyncStatus> {
  return withBranch(root, async (branch) => {
    const status = await syncAndReport(branch, options);
    updateSyncState(root, { refused: [] });
    return status;
  });
}

/** Waits for a sync, or gives false if the board doesn't sync by itself. A failure shows only in the status. */
export async function syncIfSynced(root: string): Promise<boolean> {
  if (!syncsByItself(root)) return false;
  await withBranch(root, (branch) => syncBranch(branch, {})).catch(() => {});
  return true;
}

/** The background process. It ends at once if another is waiting to sync, since that one will send every change. */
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

// What `doctor` has to say of a synced board.

export async function syncFindings(root: string, cwd: string): Promise<Problem[]> {
  const branch = await BoardBranch.open(root, { isReadOnly: true });
  const { ahead, error } = statusOf(branch, await countChanges(branch));
  const unsent = ahead > 0 ? ` ${plural(ahead, 'change')} not sent.` : '';
  const problems = error
    ? [warning(BOARD_FILE, `The last sync had trouble.${unsent} ${error} Run \`agboard sync\`.`)]
    : [];
  const copy = branch.tip && oldCopyAround(branch, cwd);
  for (const file of copy ? (await lateChanges(branch, copy)).edits.keys() : []) {
    problems.push(
      warning(file, `This was changed in ${copy}, which is no longer the board. \`agboard sync\` takes the change in.`),
    );
  }
  return problems;
}
