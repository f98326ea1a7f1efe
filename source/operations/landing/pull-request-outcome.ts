// Noticing that a task's pull request was merged, or closed without that.
import { branchTip, isAncestor, isCommitHash } from '../../git/work/ask.ts';
import { commitWithLine } from '../../git/work/trees.ts';
import type { Contact } from '../../github/client.ts';
import type { PullRequest } from '../../github/pull-requests.ts';
import { isBoardError } from '../../model/errors.ts';
import { noteClosedOffer } from '../../model/rules/work.ts';
import type { WorkRecord } from '../../model/work/state.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { removeLanded } from '../workspace/remove.ts';
import { moveTarget } from '../workspace/target.ts';
import { trailerPattern } from './commit-message.ts';
import { finishTask } from './finish.ts';
import { fetchTarget, type RemoteTarget } from './upstream.ts';

/** Each pull request is asked about in turn, which uses at most a quarter of GitHub's 5,000 requests an hour. */
const EACH_MS = 3000;
/** The pause grows while a pull request only waits, and starts anew when it is updated. */
const [PAUSE_GROWTH, LONGEST_PAUSE_MS] = [1.5, 60_000];
const AFTER_FAILURE_MS = 60_000;
/** Whoever looks has other work to do. */
const PATIENCE_MS = 10_000;

const looks = new Map<string, { at: number; count: number }>();
const lookKey = ({ uid, offer }: WorkRecord): string => `${uid} ${offer?.pushed}`;
let failedAt = 0;

/** Only a fast-forward. If the person's branch has commits of its own, or files are in the way, it stays for them to pull. */
async function catchUp(work: HeldWork, tip: string): Promise<void> {
  const { checkout, into } = work.record;
  const local = await branchTip(checkout, into);
  if (local && local !== tip && (await isAncestor(checkout, local, tip)))
    await moveTarget(work.root, work.record, local, tip).catch(() => {});
}

/** The fetch comes first, so that no dependent can start from a target that lacks the work. */
async function finishMerged(work: HeldWork, target: RemoteTarget, pull: PullRequest): Promise<boolean> {
  const { checkout, base, uid } = work.record;
  const tip = await fetchTarget(work.root, target, work.progress.signal);
  const named = pull.commit !== null && isCommitHash(pull.commit) ? pull.commit : undefined;
  const isOnTarget = named !== undefined && (await isAncestor(checkout, named, tip));
  const found = isOnTarget ? named : await commitWithLine(checkout, [tip, `^${base}`], trailerPattern(uid));
  // Work that was merged into another branch has landed only once that branch has brought it to the target.
  if (!found && pull.base !== target.into) return false;
  const commit = found ?? named ?? tip;
  await catchUp(work, tip);
  if (await work.readTask()) await finishTask(work, commit, true);
  await removeLanded(work);
  return true;
}

/** Asks GitHub, and acts on what is new. */
export async function followPullRequest(work: HeldWork, contact: Contact): Promise<'merged' | 'closed' | undefined> {
  const { offer, remote } = work.record;
  if (!offer?.number || !remote) return undefined;
  const { readPullRequest } = await import('../../github/pull-requests.ts');
  const pull = await readPullRequest(offer.repository, offer.number, contact);
  if (pull.state === 'merged' && (await finishMerged(work, { ...work.record, remote }, pull))) return 'merged';
  const isClosed = pull.state !== 'open';
  const elsewhere = pull.state === 'merged' ? { base: pull.base, into: work.record.into } : undefined;
  if (isClosed === Boolean(offer.isClosed)) return undefined;
  if (isClosed && (await work.readTask()))
    await work.changeTask((task, context) => noteClosedOffer(task, context, elsewhere));
  work.note({ offer: { ...offer, isClosed } });
  return isClosed ? 'closed' : undefined;
}

/** Those of the records whose pull request should be asked about now. */
export function dueForLook(records: WorkRecord[]): WorkRecord[] {
  const offered = Date.now() - failedAt < AFTER_FAILURE_MS ? [] : records.filter(({ offer }) => offer?.number);
  return offered.filter((record) => {
    const { at = 0, count = 0 } = looks.get(lookKey(record)) ?? {};
    const pause = Math.min(EACH_MS * PAUSE_GROWTH ** (count - 1), LONGEST_PAUSE_MS);
    return Date.now() - at >= Math.max(pause, EACH_MS * offered.length);
  });
}

/** For a look in passing. A failure is kept for `doctor`, and pauses all looks for a while. */
export async function lookAtPullRequest(work: HeldWork): Promise<void> {
  if (Date.now() - failedAt < AFTER_FAILURE_MS) return;
  const key = lookKey(work.record);
  looks.set(key, { at: Date.now(), count: (looks.get(key)?.count ?? 0) + 1 });
  try {
    const news = await followPullRequest(work, { patienceMs: PATIENCE_MS });
    if (!news && work.record.offer?.trouble) work.note({ offer: { ...work.record.offer, trouble: undefined } });
  } catch (error) {
    const { offer } = work.record;
    if (!isBoardError(error) || !offer || !['github_failed', 'git_failed'].includes(error.code)) throw error;
    failedAt = Date.now();
    work.note({ offer: { ...offer, trouble: `${error.message} ${error.reason}` } });
  }
}
