// One job from its claim to its outcome, with or without a worktree.
import { type ErrorCode, isBoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { claimTask } from '../../operations/claims/claims.ts';
import { readByUid } from '../../operations/workspace/by-uid.ts';
import type { Taken } from '../queue.ts';
import type { RunState } from '../run-state.ts';
import { workOrder } from './briefing.ts';
import { causeOf, recordTry } from './end-try.ts';
import type { Job } from './job.ts';
import { planTask } from './plan-job.ts';
import { runAgent } from './run-agent.ts';
import { type Result, workInTeam } from './team-job.ts';

/** Somebody else was quicker. */
const LOST_RACES: ErrorCode[] = [
  'task_claimed',
  'task_blocked',
  'task_is_done',
  'task_is_draft',
  'task_archived',
  'task_not_found',
  'invalid_state_for_column',
  'invalid_state_for_assignee',
];

/** Undefined if the task is not to be had after all. */
export async function beginJob(run: RunState, { session, key, needsAgent }: Job): Promise<Task | undefined> {
  try {
    if (needsAgent)
      return (await claimTask(session, { id: key.taskId, mustBeAgreed: true, isAhead: run.plan !== undefined }))?.task;
    const task = await readByUid(session.root, key);
    return task?.submittedAt && task.branch ? task : undefined;
  } catch (error) {
    if (!isBoardError(error)) throw error;
    if (!LOST_RACES.includes(error.code)) run.tell('waiting', `Task ${key.taskId} waits. ${error.message}`);
    return undefined;
  }
}

/** `holds` is the runner's own lock. */
export async function doJob(
  run: RunState,
  { job, lock }: Taken,
  task: Task,
  holds: number | undefined,
): Promise<Result> {
  const { uid } = job.key;
  if (task.plan) return planTask(run, job, task, lock?.descriptor ?? holds);
  if (run.plan && lock && uid) return workInTeam(run, job, { ...task, uid }, lock, run.plan);
  const facts = { historyLength: task.history.length, startedAt: Date.now() };
  const order = await workOrder(run, job, run.options.folder);
  const ended = { ...facts, ...(await runAgent({ ...order, holds })) };
  const outcome = await recordTry(run, job, ended);
  return { outcome, cause: causeOf(ended, outcome) };
}
