// A task's way through a team: its worktree, its agent, its check and its landing.
import { isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { isOffered } from '../../model/team/work.ts';
import { addRun } from '../../operations/claims/tries.ts';
import { checkAndLand, sendBackWith } from '../../operations/landing/land.ts';
import { contentsOf, type HeldWork, type WorkLock } from '../../operations/work/held-work.ts';
import { agentFolder, openWork, prepareWorktree, type WorkPlan } from '../../operations/work/start.ts';
import type { TryReport } from '../options.ts';
import type { RunState } from '../run-state.ts';
import { workOrder } from './briefing.ts';
import { memoryOf } from './conversation-memory.ts';
import { causeOf, type Ended, recordTry } from './end-try.ts';
import type { Job } from './job.ts';
import { runAgent } from './run-agent.ts';

export type Result = Pick<TryReport, 'outcome' | 'cause' | 'landed' | 'pullRequest' | 'isHeldUp'>;

export function mayLand(
  { options }: RunState,
  task: Pick<Task, 'review' | 'submittedAt' | 'isDraft' | 'archivedAt'>,
): boolean {
  return (
    (options.team?.land ?? 'review') !== 'review' &&
    !task.review &&
    !task.isDraft &&
    !task.archivedAt &&
    task.submittedAt !== null
  );
}

const OVER_BUDGET = { ending: "has used up the task's budget", isOverBudget: true };

async function tryInWorktree(run: RunState, job: Job, work: HeldWork, task: Task): Promise<Ended> {
  const facts = { historyLength: task.history.length, startedAt: Date.now() };
  const budgetUsd = run.budget.leftFor(task);
  if (budgetUsd !== undefined && budgetUsd <= 0) {
    // Though no agent starts, the try is recorded, since the task's next budget counts from it.
    job.agentSeconds = 0;
    return { ...facts, ...OVER_BUDGET, isCleanExit: false };
  }
  const { checked, offer } = work.record;
  if (offer) work.save({ offer: { ...offer, submittedAt: undefined } });
  if (checked) work.save({ checked: { ...checked, submittedAt: null }, blocked: undefined });
  const failedSetup = await prepareWorktree(work);
  if (failedSetup) {
    job.lastOutput = failedSetup.detail;
    return { ...facts, subject: 'setup', ending: failedSetup.ending, isCleanExit: false, hasChangedFiles: false };
  }

  const before = await contentsOf(work.record);
  const memory = await memoryOf(job, work, task);
  const result = await runAgent({
    ...(await workOrder(run, job, agentFolder(work.record))),
    worktree: work.record.worktree,
    variables: work.variables,
    holds: work.worktree.holds,
    log: (source, kind, text) => work.log(source, kind, text),
    budgetUsd,
    resume: memory.resume,
    onConversation: memory.begin,
  });
  memory.save();
  work.log('runner', 'message', `The agent ${result.ending}.`);
  const isOverBudget = (job.row.usage.costUsd ?? 0) >= (budgetUsd ?? Number.POSITIVE_INFINITY);
  // Whether it changed a file matters only for a task that it left unfinished.
  const isSubmitted = Boolean((await work.readTask().catch(() => undefined))?.submittedAt);
  return {
    ...facts,
    ...result,
    ...(isOverBudget && OVER_BUDGET),
    hasChangedFiles: isSubmitted || (await contentsOf(work.record)) !== before,
  };
}

async function checkSubmitted(run: RunState, job: Job, work: HeldWork): Promise<Result> {
  const task = await work.readTask();
  if (!task?.submittedAt) return { outcome: 'withdrawn' };
  const isSameSubmission = (latest: Task): boolean => latest.submittedAt === task.submittedAt;
  job.isWatched = true;
  try {
    const landing = await checkAndLand(work, task, {
      mayLand: (latest) => isSameSubmission(latest) && mayLand(run, latest),
    });
    job.isWatched = false;
    if (landing.outcome === 'back')
      return { outcome: await sendBackWith(work, landing.setback), cause: landing.setback.summary };
    const { landed, pullRequest } = (await work.readTask()) ?? {};
    if (landing.outcome === 'submitted' && pullRequest && isOffered(work.record, task))
      return { outcome: 'submitted', pullRequest };
    const isNew = landing.outcome === 'done' && landed && landed.commit !== task.landed?.commit;
    return { outcome: landing.outcome, ...(isNew && { landed: landed.commit }) };
  } catch (error) {
    if (isBoardError(error) && work.record.isForPullRequest && ['github_failed', 'git_failed'].includes(error.code)) {
      work.save({ blocked: error.message });
      run.tell('waiting', `The pull request of task ${task.id} waits. ${error.message} ${error.reason}`);
      return { outcome: 'submitted', isHeldUp: true };
    }
    if (!isBoardError(error) || (error.code !== 'land_blocked' && error.code !== 'not_trusted')) throw error;
    run.tell('waiting', error.code === 'not_trusted' ? error : error.message);
    return { outcome: 'submitted', isHeldUp: true };
  }
}

async function work(run: RunState, job: Job, held: HeldWork): Promise<Result> {
  const task = job.needsAgent && (await held.readTask());
  if (task) {
    const ended = await tryInWorktree(run, job, held, task);
    const outcome = await recordTry(run, job, ended);
    if (outcome !== 'submitted') return { outcome, cause: causeOf(ended, outcome) };
  }
  job.row.phase = 'checking';
  return run.patiently(() => checkSubmitted(run, job, held));
}

export async function workInTeam(
  run: RunState,
  job: Job,
  task: Task & { uid: string },
  lock: WorkLock,
  plan: WorkPlan,
): Promise<Result> {
  const { row, session, key } = job;
  const onPhase = (phase: Job['row']['phase']): void => {
    row.phase = phase;
  };
  const held = await run.patiently(() => openWork(session, task, lock, plan, { signal: job.signal, onPhase }));
  row.worktree = held.record.worktree;
  try {
    const result = await work(run, job, held).catch((error: unknown): Result => {
      if (!job.signal.aborted) throw error;
      return { outcome: run.signal.aborted ? 'interrupted' : 'withdrawn' };
    });
    if (job.agentSeconds !== undefined) {
      const facts = {
        at: row.startedAt,
        by: row.name,
        client: row.client,
        model: row.model,
        outcome: result.outcome,
        seconds: job.agentSeconds,
      };
      await run.patiently(() => addRun(session, key, { ...facts, ...row.usage })).catch(() => {});
    }
    return result;
  } finally {
    held.close();
  }
}
