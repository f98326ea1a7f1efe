// A target that has an upstream: following it, pushing landings to it, and waiting for work that landed elsewhere.
import { askGit } from '../../git/run.ts';
import { isAncestor, isCommitHash } from '../../git/work/ask.ts';
import { commitWithLine } from '../../git/work/merged.ts';
import { pushCommit, type RemoteBranch, trackedTip } from '../../git/work/remote.ts';
import { advanceBranch } from '../../git/work/target.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { withWorkLock } from '../../store/work/locks.ts';
import { fetchInTurn } from '../pull-requests/remote-target.ts';
import type { HeldWork } from '../work/held-work.ts';
import { type Target, targetTip } from '../work/target.ts';
import { commandOptions } from './checks.ts';
import { trailerPattern } from './commit-message.ts';

export async function upstreamOf({ checkout, into }: Target): Promise<RemoteBranch | undefined> {
  const format = '--format=%(upstream:remotename) %(upstream:remoteref)';
  const line = await askGit(checkout, ['for-each-ref', format, `refs/heads/${into}`]);
  const [, remote, branch] = /^(\S+) refs\/heads\/(\S+)$/.exec(line ?? '') ?? [];
  return remote && branch && remote !== '.' ? { remote, branch } : undefined;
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

/** A remote that can't be reached is no fault of the task's. */
function asBlocked(error: unknown): never {
  throw isBoardError(error) && error.code === 'git_failed' ? blocked(error.message) : error;
}

/** Fetches, and fast-forwards the target if it is behind. */
async function catchUp(root: string, target: Target, upstream: RemoteBranch, signal?: AbortSignal): Promise<void> {
  const { checkout, into } = target;
  const { remote, branch } = upstream;
  const fetched = await fetchInTurn(root, { ...target, remote }, branch, signal).catch(asBlocked);
  const local = await targetTip({ ...target, remote: undefined });
  if (!fetched || fetched === local || (await isAncestor(checkout, fetched, local))) return;
  if (!(await isAncestor(checkout, local, fetched))) {
    throw blocked(
      `${into} and ${remote}/${branch} each have commits that the other lacks. Pull, to bring them together.`,
    );
  }
  const advance = await withWorkLock(root, 'worktrees', () =>
    advanceBranch({ folder: checkout }, into, local, fetched),
  );
  if (advance.kind === 'blocked') throw blocked(`${into} can't follow ${remote}/${branch}. ${advance.cause}`);
}

/** Notes why the landing waits, for the Inbox and `doctor`. */
async function notingTrouble<T>(work: HeldWork, step: (upstream: RemoteBranch) => Promise<T>): Promise<T> {
  try {
    return await step(await requireUpstream(work.record));
  } catch (error) {
    if (isBoardError(error) && error.code === 'land_blocked') work.save({ blocked: error.message });
    throw error;
  }
}

export function followUpstream(work: HeldWork): Promise<void> {
  return notingTrouble(work, (upstream) => catchUp(work.root, work.record, upstream, work.progress.signal));
}

/** False if somebody else pushed first. The target then has their commits. */
export function pushLanding(work: HeldWork, { commit, parent }: { commit: string; parent: string }): Promise<boolean> {
  const onOutput = (text: string): void => work.log('check', 'output', text);
  return notingTrouble(work, async (upstream) => {
    try {
      await pushCommit(work.record.checkout, upstream, commit, { ...commandOptions(work), onOutput });
      return true;
    } catch (error) {
      work.progress.signal?.throwIfAborted();
      await followUpstream(work);
      return (await targetTip(work.record)) === parent ? asBlocked(error) : false;
    }
  });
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
