// Noticing that a task's pull request was merged, or closed without that.
import { isAncestor, isCommitHash } from '../../git/work/ask.ts';
import { commitWithLine } from '../../git/work/merged.ts';
import { advanceBranch, branchTip } from '../../git/work/target.ts';
import type { Contact } from '../../github/client.ts';
import { isBoardError } from '../../model/errors.ts';
import { noteClosedOffer } from '../../model/rules/work.ts';
import type { WorkRecord } from '../../model/team/work.ts';
import { withWorkLock } from '../../store/work/locks.ts';
import { trailerPattern } from '../landing/commit-message.ts';
import { finishTask } from '../landing/finish.ts';
import type { HeldWork } from '../work/held-work.ts';
import { removeWork } from '../work/remove.ts';
import { fetchTarget, type RemoteTarget } from './remote-target.ts';

/** Each pull request is asked about in turn, which uses at most a quarter of GitHub's 5,000 requests an hour. */
const EACH_MS = 3000;
const AFTER_FAILURE_MS = 60_000;
/** Whoever looks has other work to do. */
const PATIENCE_MS = 10_000;

const lookedAt = new Map<string, number>();
let failedAt = 0;

/** Only a fast-forward. If the person's branch has commits of its own, or files are in the way, it stays for them to pull. */
async function catchUp(work: HeldWork, tip: string): Promise<void> {
  const { checkout, into } = work.record;
  await withWorkLock(work.root, 'land', async () => {
    const local = await branchTip(checkout, into);
    if (!local || local === tip || !(await isAncestor(checkout, local, tip))) return;
    await work.withWorktreeList(() => advanceBranch(work.checkout, into, local, tip));
  });
}

/** The fetch comes first, so that no dependent can start from a target that lacks the work. */
async function finishMerged(work: HeldWork, target: RemoteTarget, reported: string | null): Promise<void> {
  const { checkout, base, uid, offer } = work.record;
  const tip = await fetchTarget(work.root, target, work.progress.signal);
  const named = reported !== null && isCommitHash(reported) ? reported : undefined;
  const isOnTarget = named !== undefined && (await isAncestor(checkout, named, tip));
  const commit = isOnTarget
    ? named
    : ((await commitWithLine(checkout, [tip, `^${base}`], trailerPattern(uid))) ?? named ?? tip);
  await catchUp(work, tip);
  if (await work.readTask()) await finishTask(work, commit, true);
  await removeWork(work, offer?.pushed);
}

/** Asks GitHub, and acts on what is new. */
export async function followPullRequest(work: HeldWork, contact: Contact): Promise<'merged' | 'closed' | undefined> {
  const { offer, remote } = work.record;
  if (!offer?.number || !remote) return undefined;
  const { readPullRequest } = await import('../../github/pull-requests.ts');
  const { state, commit } = await readPullRequest(offer.repository, offer.number, contact);
  if (state === 'merged') {
    await finishMerged(work, { ...work.record, remote }, commit);
    return state;
  }
  const isClosed = state === 'closed';
  if (isClosed === Boolean(offer.isClosed)) return undefined;
  if (isClosed && (await work.readTask())) await work.changeTask(noteClosedOffer);
  work.save({ offer: { ...offer, isClosed, submittedAt: undefined } });
  return isClosed ? state : undefined;
}

/** Those of the records whose pull request should be asked about now. */
export function dueForLook(records: WorkRecord[]): WorkRecord[] {
  const offered = Date.now() - failedAt < AFTER_FAILURE_MS ? [] : records.filter(({ offer }) => offer?.number);
  return offered.filter(({ uid }) => Date.now() - (lookedAt.get(uid) ?? 0) >= EACH_MS * offered.length);
}

/** For a look in passing. A failure is kept for `doctor`, and pauses all looks for a while. */
export async function lookAtPullRequest(work: HeldWork): Promise<void> {
  if (Date.now() - failedAt < AFTER_FAILURE_MS) return;
  lookedAt.set(work.record.uid, Date.now());
  try {
    const news = await followPullRequest(work, { patienceMs: PATIENCE_MS });
    if (!news && work.record.offer?.trouble) work.save({ offer: { ...work.record.offer, trouble: undefined } });
  } catch (error) {
    const { offer } = work.record;
    if (!isBoardError(error) || !offer || !['github_failed', 'git_failed'].includes(error.code)) throw error;
    failedAt = Date.now();
    work.save({ offer: { ...offer, trouble: `${error.message} ${error.reason}` } });
  }
}
