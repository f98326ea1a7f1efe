// A task's way through a team: its worktree, its agent, its check and its landing.

import { findClient, SETTINGS_PATHS } from '../../clients/index.ts';
import { isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { isOffered, mayLand, openConcerns, setbackOf, submittedNow, untoldSetback } from '../../model/work/state.ts';
import { headline } from '../../model/work/verdict.ts';
import { addRun } from '../../operations/claims/tries.ts';
import type { Landing } from '../../operations/landing/candidate.ts';
import { finishIfLanded } from '../../operations/landing/finish.ts';
import { noteObstacle, sendBackWith } from '../../operations/landing/land.ts';
import { askIfSandboxIsAtFault } from '../../operations/landing/sandbox-trial.ts';
import { requireWholeBoard } from '../../operations/recovery/rewound-board.ts';
import { isSandboxed } from '../../operations/sandbox/choice.ts';
import { openWork, type WorkPlan } from '../../operations/team/start.ts';
import { noteTargetSettings, unseenSettings } from '../../operations/workspace/client-settings.ts';
import { contentsOf, type HeldWork, type WorkLock } from '../../operations/workspace/held-work.ts';
import { removeLanded } from '../../operations/workspace/remove.ts';
import { reportStrays } from '../../operations/workspace/stray-commits.ts';
import { listed, submitWork } from '../../operations/workspace/submit.ts';
import { agentFolder, CheckoutError, ensureWorktree, prepareWorktree } from '../../operations/workspace/worktree.ts';
import type { TryReport } from '../options.ts';
import type { RunState } from '../run-state.ts';
import { memoryOf, workOrder } from './briefing.ts';
import { causeOf, type Ended, OVER_BUDGET, recordTry } from './end-try.ts';
import type { Job } from './job.ts';
import { checkReviewAndLand } from './review-job.ts';
import { runAgent } from './run-agent.ts';

export type Result = Pick<TryReport, 'outcome' | 'cause' | 'landed' | 'pullRequest' | 'isHeldUp' | 'concerns'>;

async function tryInWorktree(run: RunState, job: Job, work: HeldWork, task: Task): Promise<Ended> {
  const facts = { historyLength: task.history.length, startedAt: Date.now() };
  const budgetUsd = run.budget.leftFor(task);
  if (budgetUsd !== undefined && budgetUsd <= 0) {
    // Though no agent starts, the try is recorded, since the task's next budget counts from it.
    job.agentSeconds = 0;
    return { ...facts, ...OVER_BUDGET, isCleanExit: false };
  }
  const isFresh = work.record.state.kind === 'preparing';
  await ensureWorktree(work);
  if (isFresh) await noteTargetSettings(work, SETTINGS_PATHS);
  work.apply({ kind: 'resumed', landing: run.landing });
  const failedSetup = await prepareWorktree(work);
  if (failedSetup) {
    await askIfSandboxIsAtFault(work, failedSetup);
    job.lastOutput = failedSetup.detail;
    return { ...facts, subject: 'setup', ending: failedSetup.ending, isCleanExit: false, hasChangedFiles: false };
  }

  const client = isSandboxed(work.root, work.record) ? findClient(job.client?.name) : undefined;
  const unseen = client ? unseenSettings(work, client.settingsPaths) : [];
  if (unseen.length > 0) {
    const question = `An agent has changed ${listed(unseen)} in the worktree. ${client?.title} would load that, and run its hooks outside the sandbox. Read it before you let it try again.`;
    return { ...facts, ending: 'was not started', isCleanExit: false, question };
  }

  const before = await contentsOf(work.record, isFresh);
  const memory = await memoryOf(job, work, task);
  const result = await runAgent({
    ...(await workOrder(run, job, agentFolder(work.record))),
    worktree: work.record.worktree,
    variables: work.variables,
    confinedWork: isSandboxed(work.root, work.record) ? work.record : undefined,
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
  // Saying why is a whole answer to a concern.
  const hasAnswered = result.isCleanExit && setbackOf(work.record)?.kind === 'concern';
  return {
    ...facts,
    ...result,
    ...(isOverBudget && OVER_BUDGET),
    hasChangedFiles: isSubmitted || hasAnswered || (await contentsOf(work.record)) !== before,
  };
}

async function checkSubmitted(run: RunState, job: Job, work: HeldWork): Promise<Result> {
  const task = await work.readTask();
  await requireWholeBoard(run.session);
  if (!task?.submittedAt) return { outcome: 'withdrawn' };
  job.isWatched = true;
  try {
    const setback = submittedNow(work.record.state, task)
      ? undefined
      : (untoldSetback(work.record, task) ?? (await submitWork(work, task.submittedAt)));
    if (work.record.state.kind === 'submitted' && work.submitted.submission.concerns?.length)
      work.apply({ kind: 'accepted', kinds: run.options.team?.accepted ?? [] });
    const request = { mode: run.landing, mayMend: run.options.onlyTask !== undefined };
    const landing: Landing = setback
      ? { outcome: 'back', setback }
      : await checkReviewAndLand(run, job, work, task, request);
    job.isWatched = false;
    if (landing.outcome === 'back')
      return {
        outcome: await sendBackWith(work, landing),
        cause: setbackOf(work.record)?.summary ?? landing.setback.summary,
      };
    const { landed, pullRequest } = (await work.readTask()) ?? {};
    if (landing.outcome === 'submitted' && pullRequest && isOffered(work.record, task))
      return { outcome: 'submitted', pullRequest };
    const concerns = landing.outcome === 'submitted' ? openConcerns(work.submitted) : [];
    const verdict = landing.outcome === 'submitted' && work.submitted.verdict;
    const objection = verdict && verdict.result !== 'pass' ? { cause: headline(verdict) } : undefined;
    if (concerns.length > 0) return { outcome: 'submitted', concerns, ...objection };
    if (objection) return { outcome: 'submitted', ...objection };
    // Work that is cleared and hasn't landed waits for the work below it, and not for a review.
    if (landing.outcome === 'submitted' && work.record.isAhead && mayLand(work.record.state, task, run.landing))
      return { outcome: 'submitted', isHeldUp: true };
    const isNew = landing.outcome === 'done' && landed && landed.commit !== task.landed?.commit;
    return { outcome: landing.outcome, ...(isNew && { landed: landed.commit }) };
  } catch (error) {
    if (!isBoardError(error) || error instanceof CheckoutError || job.signal.aborted) throw error;
    const isRemote = work.record.isForPullRequest && ['github_failed', 'git_failed'].includes(error.code);
    if (isRemote) {
      noteObstacle(work, error.message);
      run.tell('waiting', `The pull request of task ${task.id} waits. ${error.message} ${error.reason}`);
    } else if (error.code === 'git_failed') {
      // What git refuses in a worktree is mostly the agent's doing, and if it can't mend that, the person is asked.
      const setback = {
        kind: 'check_failed',
        summary: 'Git could not commit or merge the work.',
        detail: error.message,
      } as const;
      job.isWatched = false;
      return { outcome: await sendBackWith(work, { setback }), cause: setback.summary };
    } else if (error.code === 'task_blocked') run.tell('waiting', `Task ${task.id} waits. ${error.message}`);
    else if (error.code === 'not_trusted' || error.code === 'sandbox_unavailable') run.tell('waiting', error);
    else if (error.code === 'land_blocked') run.tell('waiting', error.message);
    else throw error;
    return { outcome: 'submitted', isHeldUp: true };
  }
}

/** Undefined unless the agent has put commits on the target. */
async function askAboutStrays(run: RunState, job: Job, work: HeldWork): Promise<Result | undefined> {
  const cause = await run.patiently(() => reportStrays(work));
  if (!cause) return undefined;
  job.isWatched = false;
  run.tell('warning', cause);
  return { outcome: 'asked', cause };
}

async function doWork(run: RunState, job: Job, work: HeldWork): Promise<Result> {
  const task = await work.readTask();
  // A landing may have got through just as its process was killed.
  const landed = work.record.state.kind === 'landing' && (await run.patiently(() => finishIfLanded(work, task)));
  if (landed) {
    await removeLanded(work);
    return { outcome: 'done', landed };
  }
  const asked = await askAboutStrays(run, job, work);
  if (asked) return asked;
  if (task && job.needsAgent) {
    const ended = await tryInWorktree(run, job, work, task);
    const strayed = await askAboutStrays(run, job, work);
    if (strayed) return strayed;
    const outcome = await recordTry(run, job, ended);
    if (outcome !== 'submitted') return { outcome, cause: causeOf(ended, outcome) };
  }
  job.handIn();
  return run.patiently(() => checkSubmitted(run, job, work));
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
    const result = await doWork(run, job, held).catch((error: unknown): Result => {
      if (!job.signal.aborted) throw error;
      return { outcome: run.signal.aborted ? 'interrupted' : 'withdrawn' };
    });
    const { startedAt: at, name: by, client, model, usage } = job.authorRow ?? row;
    const { agentSeconds: seconds, reviewRun } = job;
    const own = seconds !== undefined && {
      at,
      by,
      role: 'work',
      client,
      model,
      outcome: result.outcome,
      seconds,
      ...usage,
    };
    for (const each of [own, reviewRun])
      if (each) await run.patiently(() => addRun(session, key, each)).catch(() => {});
    return result;
  } finally {
    held.close();
  }
}
