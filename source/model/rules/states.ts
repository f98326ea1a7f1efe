import { BoardError } from '../errors.ts';
import { LANE_NAMES, type Task } from '../task.ts';
import { type Context, record } from './context.ts';
import { guardChange, guardClaim, refuseArchived } from './guards.ts';

export function refusePersonsTask(task: Task): void {
  if (task.assignee !== 'human') return;
  const reason = `Give it to agents first: \`agboard edit ${task.id} --assignee ai\`.`;
  throw new BoardError('invalid_state_for_assignee', `Task ${task.id} is a person's, and so always Idle.`, reason);
}

export function refuseSubmitted(task: Task): void {
  if (!task.submittedAt) return;
  const reason = 'Leave it until a person approves it or sends it back.';
  throw new BoardError('invalid_state_for_column', `Task ${task.id} waits for review.`, reason);
}

export function guardState(task: Task, context: Context, state: 'running' | 'pending'): void {
  guardChange(task, context);
  refuseArchived(task);
  refusePersonsTask(task);
  guardClaim(task, context);
  refuseSubmitted(task);
  if (task.taskStatus === 'done' || (state === 'running' && task.taskStatus === 'todo')) {
    throw new BoardError(
      'invalid_state_for_column',
      `Task ${task.id} can't be ${state} in ${LANE_NAMES[task.taskStatus]}.`,
      `Move it first: \`agboard mv ${task.id} doing\`.`,
    );
  }
}

/** Leaving Pending this way withdraws the question. */
export function setState(task: Task, context: Context, state: 'idle' | 'running', reason?: string): Task {
  guardChange(task, context);
  if (state === 'running') guardState(task, context, state);
  if (state === task.agentStatus) return task;
  guardClaim(task, context);
  const changed = { ...task, agentStatus: state, pendingRequestId: null, pendingRequest: null };
  const withdrawal = task.pendingRequest ? ' The question was withdrawn.' : '';
  return record(changed, context, 'state', reason ?? `Now ${state}.${withdrawal}`);
}
