// Work for a pull request follows the remote's branch, so that it has what was merged there and nothing unpushed.
import { gitError } from '../../git/run.ts';
import { isAncestor, isCommitHash } from '../../git/work/ask.ts';
import { fetchBranch, trackedTip } from '../../git/work/remote.ts';
import { branchTip } from '../../git/work/target.ts';
import { remoteFor, repositoryOf } from '../../github/repository.ts';
import { BoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { withWorkLock } from '../../store/work/locks.ts';
import type { HeldWork } from '../work/held-work.ts';
import { type Target, targetTip } from '../work/target.ts';

export type RemoteTarget = Target & { remote: string };

const FETCH_SECONDS = 120;

/** Two fetches of one branch at once would fail on its ref's lock. */
export function fetchInTurn(
  root: string,
  { checkout, remote }: RemoteTarget,
  branch: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const options = { folder: checkout, env: {}, timeoutSeconds: FETCH_SECONDS, signal };
  return withWorkLock(root, 'fetch', () => fetchBranch({ remote, branch }, options), signal);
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

/** The remote, if a pull request that the task depends on was merged there and the local target lacks it. */
async function remoteWithDependency(root: string, task: Task, target: Target): Promise<string | undefined> {
  const { checkout, into } = target;
  const merged = task.dependsOn.flatMap((id) => {
    const { pullRequest, landed } = taskIfReadable(root, id) ?? {};
    // The hash comes from a board file, and must not reach git as a flag.
    return pullRequest && landed && isCommitHash(landed.commit) ? [landed.commit] : [];
  });
  const remote = merged.length > 0 ? await remoteFor(checkout, into) : undefined;
  const fetched = remote && (await trackedTip(checkout, { remote, branch: into }));
  for (const commit of fetched ? merged : []) {
    const isMissing = !(await isAncestor(checkout, commit, await targetTip(target)));
    if (isMissing && fetched && (await isAncestor(checkout, commit, fetched))) return remote;
  }
  return undefined;
}

/** Where new work starts. */
export async function startingTarget(root: string, task: Task, target: Target, signal?: AbortSignal): Promise<Target> {
  const remote = target.remote ?? (await remoteWithDependency(root, task, target));
  if (!remote) return target;
  // Offline, the last fetch will do: it has every merge that finished a task, and the work is brought up to date later.
  await fetchTarget(root, { ...target, remote }, signal).catch(() => signal?.throwIfAborted());
  return { ...target, remote };
}

/** Before work that started from the remote's branch lands on the local one, which must have caught up. */
export async function returnToLocalTarget(work: HeldWork): Promise<void> {
  const { remote, checkout, into, base, taskId } = work.record;
  if (!remote) return;
  const local = await branchTip(checkout, into);
  if (local && (await isAncestor(checkout, base, local))) return work.save({ remote: undefined });
  const cause = `It builds on work that ${remote} has and your ${into} lacks.`;
  work.save({ blocked: cause });
  const reason = `Pull ${into} and land again, or open a pull request with \`agboard land ${taskId} --pr\`.`;
  throw new BoardError('land_blocked', `Task ${taskId} can't land on ${into} yet. ${cause}`, reason);
}
