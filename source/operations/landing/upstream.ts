// A target on a remote: fetching it, following it, and pushing landings to it.
import { fetchBranch, type RemoteBranch, trackedTip } from '../../git/remote.ts';
import { gitError } from '../../git/run.ts';
import { askGit, branchTip, isAncestor } from '../../git/work/ask.ts';
import { remoteFor, repositoryOf } from '../../github/repository.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { Target } from '../../model/work/state.ts';
import { withWorkLock } from '../../store/work/locks.ts';
import { pushWithHook } from '../workspace/commands.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { moveTarget, targetTip } from '../workspace/target.ts';

/** Work for a pull request follows the remote's branch, so that it has what was merged there and nothing unpushed. */
export type RemoteTarget = Target & { remote: string };

const FETCH_SECONDS = 120;

/** Two fetches of one branch at once would fail on its ref's lock. */
export async function fetchInTurn(
  root: string,
  { checkout, remote }: RemoteTarget,
  branch: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const options = { folder: checkout, env: {}, timeoutSeconds: FETCH_SECONDS, signal };
  await withWorkLock(root, 'fetch', () => fetchBranch({ root: checkout, remote, branch }, options), signal);
  return trackedTip(checkout, { remote, branch });
}

export async function fetchTarget(root: string, target: RemoteTarget, signal?: AbortSignal): Promise<string> {
  const { remote, into } = target;
  const tip = await fetchInTurn(root, target, into, signal);
  if (tip) return tip;
  throw gitError(
    `${remote} has no branch ${into} for a pull request to go into.`,
    `Push it: \`git push ${remote} ${into}\`.`,
  );
}

/** Says at once whatever would keep a pull request from being opened. */
export async function targetForPullRequests<T extends Target>(
  root: string,
  target: T,
  signal?: AbortSignal,
): Promise<T & RemoteTarget> {
  const remote = target.remote ?? (await remoteFor(target.checkout, target.into));
  if (!remote)
    throw gitError('There is no remote to push a pull request to.', 'Add one with `git remote add origin URL`.');
  const { requireAccess } = await import('../../github/pull-requests.ts');
  await requireAccess(await repositoryOf(target.checkout, remote), { signal });
  await fetchTarget(root, { ...target, remote }, signal);
  return { ...target, remote, isForPullRequest: true };
}

/** Before work that started from the remote's branch lands on the local one, which must have caught up. */
export async function returnToLocalTarget(work: HeldWork): Promise<void> {
  const { remote, checkout, into, base, taskId, isAhead } = work.record;
  if (!remote) return;
  const local = await branchTip(checkout, into);
  const needed = isAhead ? await targetTip(work.record) : base;
  if (local && (await isAncestor(checkout, needed, local))) return work.note({ remote: undefined });
  const reason = `Pull ${into} and land again, or open a pull request with \`agboard land ${taskId} --pr\`.`;
  throw new BoardError('land_blocked', `It builds on work that ${remote} has and your ${into} lacks.`, reason);
}

export async function upstreamOf({ checkout, into }: Target): Promise<RemoteBranch | undefined> {
  const format = '--format=%(upstream:remotename) %(upstream:remoteref)';
  const line = await askGit(checkout, ['for-each-ref', format, `refs/heads/${into}`]);
  const [, remote, branch] = /^(\S+) refs\/heads\/(\S+)$/.exec(line ?? '') ?? [];
  return remote && branch && remote !== '.' ? { root: checkout, remote, branch } : undefined;
}

export async function requireUpstream(target: Target): Promise<RemoteBranch> {
  const upstream = await upstreamOf(target);
  if (upstream) return upstream;
  const { into } = target;
  throw new BoardError(
    'land_blocked',
    `${into} has no upstream to push to.`,
    `Give it one: \`git push -u origin ${into}\`.`,
  );
}

function blocked(cause: string): BoardError {
  return new BoardError('land_blocked', cause, 'The work is kept, and goes on once that is settled.');
}

/** A remote that can't be reached, or a key that won't sign, is no fault of the task's. */
export function asBlocked(error: unknown): never {
  throw isBoardError(error) && error.code === 'git_failed'
    ? new BoardError('land_blocked', error.message, error.reason)
    : error;
}

/** Fetches, and fast-forwards the target if it is behind. */
export async function catchUp(
  root: string,
  target: Target,
  { remote, branch }: RemoteBranch,
  signal?: AbortSignal,
): Promise<void> {
  const { checkout, into } = target;
  const fetched = await fetchInTurn(root, { ...target, remote }, branch, signal).catch(asBlocked);
  const local = await targetTip({ ...target, remote: undefined });
  if (!fetched || (await isAncestor(checkout, fetched, local))) return;
  if (!(await isAncestor(checkout, local, fetched)))
    throw blocked(
      `${into} and ${remote}/${branch} each have commits that the other lacks. Pull, to bring them together.`,
    );
  await moveTarget(root, target, local, fetched).catch((error: unknown) => {
    throw isBoardError(error) ? blocked(`${into} can't follow ${remote}/${branch}. ${error.message}`) : error;
  });
}

export async function followUpstream({ root, record, progress }: HeldWork): Promise<void> {
  await catchUp(root, record, await requireUpstream(record), progress.signal);
}

/** False if somebody else pushed first. The target then has their commits. */
export async function pushLanding(
  work: HeldWork,
  { commit, parent }: { commit: string; parent: string },
): Promise<boolean> {
  const upstream = await requireUpstream(work.record);
  try {
    await pushWithHook(work, upstream, commit);
    return true;
  } catch (error) {
    work.progress.signal?.throwIfAborted();
    await followUpstream(work);
    return (await targetTip(work.record)) === parent ? asBlocked(error) : false;
  }
}
