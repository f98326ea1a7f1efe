import { BoardError } from '../errors.ts';
import { isSilent, silentSince } from '../readiness.ts';
import { isAboutToFinish, isHeld, summarize } from '../summary.ts';
import type { Task } from '../task.ts';
import { type Context, record } from './context.ts';
import { claimedError, guardClaim, guardNote, refuseArchived, refuseDone, refuseDraft } from './guards.ts';
import { inLane } from './lanes.ts';
import { refusePersonsTask, refuseSubmitted } from './states.ts';

type Claim = { name: string; blockedBy: number[]; staleAfterSeconds?: number | undefined };

const TAKE_ANOTHER = 'Take another task with `agboard claim`.';

function ownClaimError({ id, claimedBy }: Task): BoardError {
  const reason = 'If you claimed it yourself, go on with it. If another agent shares your name, take another task.';
  return new BoardError('task_claimed', `Task ${id} is claimed by ${claimedBy}, and already Running.`, reason);
}

export function claim(task: Task, context: Context, { name, blockedBy, staleAfterSeconds }: Claim): Task {
  refuseArchived(task);
  refuseDraft(task);
  refuseDone(task);
  refusePersonsTask(task);
  refuseSubmitted(task);
  const summary = summarize(task);
  // Subagents can share a name, so a Running task is refused even to the name that holds it.
  const isTaken = task.agentStatus === 'running' || (task.claimedBy !== null && task.claimedBy !== name);
  const isStale = staleAfterSeconds !== undefined && isSilent(summary, Date.parse(context.now), staleAfterSeconds);
  if (isTaken && !isStale) throw task.claimedBy === name ? ownClaimError(task) : claimedError(task);
  if (isAboutToFinish(summary)) {
    throw new BoardError('task_is_done', `All the conditions of task ${task.id} are met.`, TAKE_ANOTHER);
  }
  if (task.agentStatus === 'pending' || blockedBy.length > 0) {
    const cause =
      blockedBy.length > 0 ? `${blockedBy.length > 1 ? 'tasks' : 'task'} ${blockedBy.join(', ')}` : 'an answer';
    throw new BoardError('task_blocked', `Task ${task.id} waits for ${cause}.`, TAKE_ANOTHER);
  }
  const silence =
    task.claimedBy &&
    `from ${task.claimedBy}, silent since ${silentSince(summary, Date.parse(context.now)) ?? 'its claim'}`;
  const reason = isTaken ? `Taken over by ${name} ${silence ?? 'after a silence'}.` : `Claimed by ${name}.`;
  const claimed: Task = { ...inLane(task, 'doing', context.now), agentStatus: 'running', claimedBy: name };
  return record(claimed, context, 'claim', reason);
}

/** An open question stays open. */
export function release(task: Task, context: Context, reason?: string): Task {
  if (!isHeld(task)) return task;
  guardNote(task, context);
  guardClaim(task, context);
  const agentStatus = task.agentStatus === 'pending' ? 'pending' : 'idle';
  const released = task.claimedBy ? `Released the claim of ${task.claimedBy}.` : 'Released.';
  return record({ ...task, agentStatus, claimedBy: null }, context, 'release', reason ?? released);
}
