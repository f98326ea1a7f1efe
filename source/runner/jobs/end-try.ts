// Recording how a try ended, and what that says about its client.

import type { DriverResult } from '../../clients/driver.ts';
import { toBoardError } from '../../model/errors.ts';
import { WORK_DEFAULTS } from '../../model/team/work.ts';
import { askWhatNow, countExcusedTry, endTry, outcomeOfTry, releaseOwn } from '../../operations/claims/tries.ts';
import { requireWholeBoard } from '../../operations/recovery/rewound-board.ts';
import { printedText } from '../../text/printed.ts';
import type { Outcome } from '../options.ts';
import type { RunState } from '../run-state.ts';
import type { Job } from './job.ts';

export type Ended = DriverResult & {
  /** What `ending` is about, if not the agent. */
  subject?: string;
  /** The length of the task's history, and the time, when the try began. */
  historyLength: number;
  startedAt: number;
  /** Undefined without a worktree, where only the board shows what an agent did. */
  hasChangedFiles?: boolean;
  isOverBudget?: boolean;
  /** No agent has started, since the person must decide this first. */
  question?: string;
  lastMessage?: string | undefined;
};

export const OVER_BUDGET = { ending: "has used up the task's budget", isOverBudget: true };

const QUICK_MS = 60_000;

async function record(run: RunState, job: Job, ended: Ended): Promise<Outcome> {
  const { session, key } = job;
  const breaker = run.breakerOf(job.client);
  const output = printedText(job.lastOutput).trim();
  const attempt = { ...ended, tries: run.options.tries ?? WORK_DEFAULTS.tries };
  await run.patiently(() => requireWholeBoard(run.session));
  const { outcome, hasWritten } = await run.patiently(() => outcomeOfTry(session, key, attempt));
  if (job.isTakenAway) {
    await run.patiently(() => releaseOwn(session, key, 'The agent was stopped.'));
    return outcome === 'answered' ? outcome : 'withdrawn';
  }
  if (outcome === 'failed' && run.rewoundAt >= ended.startedAt) {
    const reason = 'Git had rewound the board meanwhile. That does not count against the task.';
    await run.patiently(() => releaseOwn(session, key, reason));
    return outcome;
  }
  const trouble = ended.isOverBudget
    ? `This task has used up its budget of $${run.options.budgets?.taskUsd}.`
    : ended.question;
  if (trouble && outcome === 'failed') {
    await run.patiently(() => askWhatNow(session, key, trouble));
    return 'asked';
  }
  if (ended.outage) breaker.noteOutage(ended.outage, output);
  if (ended.outage && outcome === 'failed') {
    await run.patiently(() => releaseOwn(session, key, `The agent's client ${ended.ending}.`));
    return 'limited';
  }

  const didNothing = !hasWritten && (ended.hasChangedFiles === undefined ? !ended.isCleanExit : !ended.hasChangedFiles);
  const isQuickFailure = outcome === 'failed' && didNothing && Date.now() - ended.startedAt < QUICK_MS;
  // A task that is gone or unreadable by then has no count to keep.
  const count = (): Promise<void> => countExcusedTry(session, key, attempt).catch(() => {});
  const isExcused =
    isQuickFailure && breaker.noteQuickFailure({ taskId: key.taskId, count }, output, ended.subject === 'setup');
  if (!isQuickFailure) await breaker.noteProgress(key.taskId);
  return run.patiently(() => endTry(session, key, { ...attempt, isExcused }));
}

/** What has happened to one task's file must not stop the work on the others. */
export async function recordTry(run: RunState, job: Job, ended: Ended): Promise<Outcome> {
  job.isWatched = false;
  if (run.signal.aborted) return 'interrupted';
  try {
    return await record(run, job, ended);
  } catch (thrown) {
    const { code, message } = toBoardError(thrown);
    if (code === 'task_not_found') return 'withdrawn';
    if (run.signal.aborted) return 'interrupted';
    const isReleased = await releaseOwn(job.session, job.key, 'The runner could not record the try.').then(
      () => true,
      () => false,
    );
    run.tell(
      'warning',
      isReleased ? message : `${message} Mend the file, then run \`agboard release ${job.key.taskId}\`.`,
    );
    return isReleased ? 'failed' : 'unreadable';
  }
}

/** A command that doesn't know the board exits cleanly, and that alone would explain nothing. */
export function causeOf({ subject = 'agent', ending, isCleanExit, question }: Ended, outcome: Outcome): string {
  if (question) return question;
  const isSilentFailure = isCleanExit && (outcome === 'failed' || outcome === 'asked');
  return `The ${subject} ${ending}${isSilentFailure ? ', without ticking the last condition or moving the task to Done' : ''}.`;
}
