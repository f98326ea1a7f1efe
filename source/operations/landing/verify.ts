// From a submitted task to a commit that has passed its checks on top of the target.
import { isInside, treesOf } from '../../git/work/ask.ts';
import { ownSubjects } from '../../git/work/commits.ts';
import { changesBetween } from '../../git/work/snapshot.ts';
import { isWorktree } from '../../git/work/worktrees.ts';
import { isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { type CheckResult, NO_CHECK, type Setback, type WorkRecord } from '../../model/team/work.ts';
import { conditionChecks, projectCheckFor, type Runnable } from '../trust/commands.ts';
import { type HeldWork, snapshotOf } from '../work/held-work.ts';
import { prepareWorktree } from '../work/start.ts';
import { targetTip } from '../work/target.ts';
import { bringUpToDate, commitCandidate, returnToBranch } from './candidate.ts';
import { checkResult, distinct, runLogged } from './checks.ts';
import { landingMessage } from './commit-message.ts';

/** For work that changed no file, `commit` is the same as `parent`. */
export type Checked = NonNullable<WorkRecord['checked']>;

export type LandingRequest = {
  /** Asked again just before the target moves, since a check takes time. If false, the work waits as it is. */
  mayLand: (task: Task) => boolean;
  subject?: string | undefined;
};

export type Landing = { outcome: 'done' | 'submitted' | 'withdrawn' | 'asked' } | { outcome: 'back'; setback: Setback };

export const isSetback = (result: object): result is Setback => 'summary' in result;

async function runChecks(work: HeldWork, runnables: Runnable[]): Promise<CheckResult[] | Setback> {
  const results: CheckResult[] = [];
  for (const runnable of runnables) {
    const result = await runLogged(work, 'check', runnable);
    const detail = `$ ${runnable.command}\n${result.tail}`;
    if (!result.isCleanExit) return { kind: 'check_failed', summary: `${runnable.name} ${result.ending}.`, detail };
    results.push(checkResult(runnable.command, result));
  }
  return results;
}

/** The earlier results hold if the same commands ran on the same files, whatever has happened to the board's. */
async function earlierResults(
  { record }: HeldWork,
  commit: string,
  runnables: Runnable[],
): Promise<CheckResult[] | undefined> {
  const { checked, worktree, boardPath } = record;
  const commandsOf = (list: Array<{ command: string }>): string => list.map(({ command }) => command).join('\0');
  if (!checked || commandsOf(checked.checks) !== commandsOf(runnables)) return undefined;
  const changes = await changesBetween(worktree, checked.commit, commit).catch(() => undefined);
  return changes?.every(({ file }) => isInside(file, boardPath)) ? checked.checks : undefined;
}

async function commitAndCheck(
  work: HeldWork,
  task: Task,
  subject: string | undefined,
): Promise<Checked | Setback | 'changed'> {
  const projectCheck = projectCheckFor(work.root, work.record);
  const ownChecks = conditionChecks(work.root, task, work.record);
  const parent = await targetTip(work.record);
  const obstacle = await bringUpToDate(work, parent);
  if (obstacle) return obstacle;

  const { worktree, uid, checked } = work.record;
  const [[tree = '', parentTree], subjects] = await Promise.all([
    treesOf(worktree, ['HEAD', parent]),
    ownSubjects(worktree, parent, work.record.into),
  ]);
  const message = landingMessage(task, uid, subjects, subject);
  const facts = { parent, message, submittedAt: task.submittedAt };
  const runnables = distinct(tree === parentTree ? ownChecks : [projectCheck, ...ownChecks]);
  const isSameCommit =
    checked?.parent === parent && checked.message === message && (await earlierResults(work, tree, runnables));
  if (isSameCommit) return { ...checked, ...facts, tree };
  if (runnables.length === 0 && tree !== parentTree) work.log('runner', 'message', NO_CHECK);
  let commit: string | undefined;
  try {
    if (tree === parentTree) work.save({ detachedTree: tree });
    const candidate = tree === parentTree ? { commit: parent } : await commitCandidate(work, parent, tree, message);
    if (candidate === 'changed' || isSetback(candidate)) return candidate;
    commit = candidate.commit;
    const checks = (await earlierResults(work, candidate.commit, runnables)) ?? (await runChecks(work, runnables));
    return isSetback(checks) ? checks : { ...candidate, ...facts, checks, tree: work.record.detachedTree ?? tree };
  } finally {
    await returnToBranch(work, commit);
  }
}

const RESTLESS_HOOK: Setback = {
  kind: 'check_failed',
  summary: 'A commit hook changes files every time, without staging them.',
  detail: 'The files that are checked must be the files that are committed.',
};

/** This must not pass for a task that needed no change. */
const DELETED_WORK: Setback = {
  kind: 'check_failed',
  summary: 'The worktree was deleted, and its branch holds no work.',
  detail: 'What was not committed there has to be done again.',
};

/** `subject` replaces the commit's own. */
export async function verifyWork(work: HeldWork, task: Task, subject?: string): Promise<Checked | Setback> {
  try {
    const wasDeleted = work.record.preparedAt !== undefined && !isWorktree(work.record.worktree);
    const failedSetup = await prepareWorktree(work);
    if (failedSetup) return failedSetup;
    if (wasDeleted && (await snapshotOf(work.record)).changes.length === 0) return DELETED_WORK;
    work.progress.onPhase?.('checking');
    const first = await commitAndCheck(work, task, subject);
    const result = first === 'changed' ? await commitAndCheck(work, task, subject) : first;
    if (result === 'changed') return RESTLESS_HOOK;
    if (!isSetback(result)) work.save({ checked: result, setback: undefined });
    return result;
  } catch (error) {
    // What git refuses in a worktree is mostly the agent's doing, and if it can't mend that, the person is asked.
    if (!isBoardError(error) || error.code !== 'git_failed' || work.progress.signal?.aborted) throw error;
    return { kind: 'check_failed', summary: 'Git could not commit or merge the work.', detail: error.message };
  }
}
