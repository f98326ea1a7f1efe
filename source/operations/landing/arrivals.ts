// New work must start from a target that has its dependencies, also those that landed on another machine or on GitHub.

import { trackedTip } from '../../git/remote.ts';
import { isAncestor, isCommitHash } from '../../git/work/ask.ts';
import { commitWithLine } from '../../git/work/trees.ts';
import { remoteFor } from '../../github/repository.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import type { Target } from '../../model/work/state.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { targetTip } from '../workspace/target.ts';
import { trailerPattern } from './commit-message.ts';
import { catchUp, fetchTarget, upstreamOf } from './upstream.ts';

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

const FETCH_EVERY_MS = 3000;

/** Keeps a runner from starting a task whose dependency landed on another machine, until that work is here. */
export class Arrivals {
  private readonly arrived = new Set<string>();
  private fetchedAt = 0;
  private trouble = '';

  constructor(
    private readonly root: string,
    private readonly target: Target,
    private readonly isPushing: boolean,
  ) {}

  /** Throws `task_blocked` while it must wait. */
  async require(task: Task, signal: AbortSignal): Promise<void> {
    const dependencies = task.dependsOn.flatMap((id) => taskIfReadable(this.root, id) ?? []);
    let missing = await this.firstMissing(dependencies);
    const upstream = missing || this.isPushing ? await upstreamOf(this.target) : undefined;
    if (!upstream) return;
    if (Date.now() - this.fetchedAt > FETCH_EVERY_MS) {
      this.trouble = await catchUp(this.root, this.target, upstream, signal).then(
        () => '',
        (error: unknown) => (isBoardError(error) ? ` ${error.message}` : Promise.reject(error)),
      );
      this.fetchedAt = Date.now();
      missing = await this.firstMissing(dependencies);
    }
    if (!missing) return;
    throw new BoardError(
      'task_blocked',
      `The work of task ${missing.id}, which it depends on, is not on ${this.target.into} here.${this.trouble}`,
      'It starts once that work is pushed, or the dependency is removed.',
    );
  }

  private async firstMissing(dependencies: Task[]): Promise<Task | undefined> {
    for (const dependency of dependencies) {
      const commit = dependency.landed?.commit;
      if (commit === undefined || this.arrived.has(commit)) continue;
      if (!(await this.isHere(dependency, commit))) return dependency;
      this.arrived.add(commit);
    }
    return undefined;
  }

  private async isHere({ uid, pullRequest }: Task, commit: string): Promise<boolean> {
    const { checkout, into } = this.target;
    // What follows a pull request starts from the fetched branch, so that will do.
    const upstream = pullRequest ? await upstreamOf(this.target) : undefined;
    const fetched = upstream && (await trackedTip(checkout, { ...upstream, branch: into }));
    for (const tip of [await targetTip(this.target), fetched ?? []].flat()) {
      // The hash comes from a board file, and must not reach git as a flag.
      if (isCommitHash(commit) && (await isAncestor(checkout, commit, tip))) return true;
      // A rebase or a squash gives the commit another hash, and keeps its trailer.
      if (uid && (await commitWithLine(checkout, [tip], ` *${trailerPattern(uid)}`))) return true;
    }
    return false;
  }
}
