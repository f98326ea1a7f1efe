// One turn at the remote: take in what it has, and push what it lacks.

import { setTimeout as sleep } from 'node:timers/promises';
import { type Contact, fetchBranch, pushCommit, type RemoteBranch, RemoteError } from '../../git/remote.ts';
import { readRefs } from '../../git/sync/commits.ts';
import { trackingRef } from '../../git/tracking-ref.ts';
import { BoardError, toBoardError } from '../../model/errors.ts';
import { formatTime } from '../../model/time.ts';
import { hasBoardFile } from '../../store/create-board.ts';
import { acquireSideLock } from '../../store/local/side-lock.ts';
import { forAtMost } from '../../store/lock-loop.ts';
import { noteSyncStart } from '../../store/sync/background.ts';
import { readSyncState, updateSyncState } from '../../store/sync/state.ts';
import { withBoardLock } from '../../store/writing/lock.ts';
import { BoardBranch } from './board-branch.ts';
import { countChanges } from './status.ts';
import { finishInterruptedMerge, type TakeInOptions, takeIn } from './take-in.ts';

const LOCK_PATIENCE_MS = 120_000;
/**
 * How often a push is tried while other clones keep pushing first. It is high, since each loss means that another clone
 * got through.
 */
export const ROUNDS = 60;
/**
 * How many refusals are borne while a fetch shows no news. Another clone's push locks the ref before a fetch can see
 * it.
 */
const REFUSALS = 3;

/** Runs `work` under the clone's sync lock. While it waits for the lock, `givesUp` may end the wait with an error. */
export async function withBranch<T>(
  root: string,
  work: (branch: BoardBranch) => Promise<T>,
  givesUp?: () => BoardError | undefined,
): Promise<T> {
  const hasTime = forAtMost(LOCK_PATIENCE_MS);
  const release = await acquireSideLock(root, 'sync', () => hasTime() && !givesUp?.());
  if (!release) throw givesUp?.() ?? new BoardError('database_busy', 'Another sync is still running.', 'Try again.');
  try {
    noteSyncStart(root);
    const branch = await BoardBranch.open(root);
    try {
      await finishInterruptedMerge(branch);
      return await work(branch);
    } finally {
      branch.close();
    }
  } finally {
    release();
  }
}

export function commitFiles(branch: BoardBranch): Promise<string[]> {
  return withBoardLock(branch.root, () => branch.commitFiles());
}

/** Fetches and pushes one board's branch, and records each result in the sync's state. */
export class Exchange {
  private readonly contact: Contact;
  private refusals = 0;

  constructor(
    private readonly branch: BoardBranch,
    private readonly remote: RemoteBranch,
    contact: Contact,
  ) {
    this.contact = { ...contact, onSilence: () => updateSyncState(branch.root, { isSilent: true }) };
  }

  /** Fetches and merges. Says whether the remote's branch had moved. */
  async pull(options?: TakeInOptions): Promise<boolean> {
    const { branch, remote } = this;
    const known = readSyncState(branch.root).remoteTip;
    await fetchBranch(remote, this.contact);
    [branch.fetched] = await readRefs(remote.root, [trackingRef(remote.remote, remote.branch)]);
    const { fetched = null } = branch;
    if (fetched && fetched !== branch.tip) await takeIn(branch, fetched, options);
    updateSyncState(branch.root, { remoteTip: fetched, isSilent: false });
    return fetched !== known;
  }

  /** Gives the remote's reason if it refused the push. */
  async push(): Promise<string | undefined> {
    const { branch } = this;
    const refusal = branch.tip && (await pushCommit(this.remote, branch.tip, this.contact));
    if (refusal) return refusal;
    branch.fetched = branch.tip;
    this.noteSuccess();
    return undefined;
  }

  /** Takes in the remote's news after a refused push. Throws if refusals go on without any news to explain them. */
  async catchUp(refusal: string, options?: TakeInOptions): Promise<void> {
    if (await this.pull({ isCommitted: true, ...options })) return;
    if (++this.refusals >= REFUSALS) throw new RemoteError(`${this.remote.remote} refused the push. ${refusal}`);
    await sleep(100 * this.refusals);
  }

  /** With something to send, the push comes before any fetch: it succeeds whenever the remote has no news. */
  async sync(options?: TakeInOptions): Promise<void> {
    const { branch } = this;
    if (hasBoardFile(branch.root)) await commitFiles(branch);
    if (!branch.tip || branch.tip === branch.fetched) await this.pull({ ...options, isCommitted: true });
    for (let round = 0; branch.tip !== branch.fetched; round++) {
      const refusal = await this.push();
      if (!refusal) return;
      if (round === ROUNDS) throw this.outrun();
      await this.catchUp(refusal, options);
    }
    this.noteSuccess();
  }

  outrun(): RemoteError {
    return new RemoteError(`Other clones kept pushing to ${this.remote.remote} first.`);
  }

  private noteSuccess(): void {
    const { root, tip = null } = this.branch;
    updateSyncState(root, { remoteTip: tip, lastSyncAt: formatTime(), error: null, isSilent: false, unsent: 0 });
  }
}

/** Keeps the failure for `sync --status`, `doctor` and the board's header. */
export async function noteFailure(branch: BoardBranch, thrown: unknown): Promise<void> {
  const isSilent = thrown instanceof RemoteError && thrown.isSilent;
  updateSyncState(branch.root, { error: toBoardError(thrown).message, isSilent });
  const counts = await countChanges(branch).catch(() => undefined);
  if (counts) updateSyncState(branch.root, { unsent: counts.ahead });
}
