// Moving, finishing, review and archiving.

import type { Board } from '../board.ts';
import { BoardError } from '../errors.ts';
import { blockedBy } from '../readiness.ts';
import { hasMetAllConditions, isAboutToFinish, isOpen, summarize, type TaskSummary } from '../summary.ts';
import {
  endsBySubmitting,
  FEEDBACK_TOPIC,
  LANE_NAMES,
  type Lane,
  type Task,
  withConditions,
  withLandingMet,
} from '../task.ts';
import { type Context, isAgent, record } from './context.ts';
import {
  guardChange,
  guardClaim,
  guardNote,
  refuseArchived,
  refuseUnreadableConditions,
  requirePerson,
} from './guards.ts';

/** Idle, unclaimed, and with no open question. */
export function atRest(task: Task): Task {
  return { ...task, agentStatus: 'idle', claimedBy: null, pendingRequestId: null, pendingRequest: null };
}

export function inLane(task: Task, lane: Lane, now: string): Task {
  const moved = { ...atRest(task), submittedAt: null };
  if (lane === task.taskStatus) return moved;
  const startedAt = task.startedAt ?? (lane === 'doing' ? now : null);
  return { ...moved, taskStatus: lane, startedAt, taskStatusChangedAt: now };
}

const submission = ({ review }: Task): string =>
  review ? 'Submitted for review.' : 'Submitted, to be checked and landed.';

export function submit(task: Task, context: Context, reason: string = submission(task)): Task {
  return record({ ...inLane(task, 'doing', context.now), submittedAt: context.now }, context, 'submit', reason);
}

/** Finishes or submits a task whose conditions are all met. Follows every other rule. */
export function settle(task: Task, context: Context): Task {
  if (!isAboutToFinish(summarize(task))) return task;
  if (endsBySubmitting(task)) return submit(task, context, `All conditions are met. ${submission(task)}`);
  return record(inLane(task, 'done', context.now), context, 'finish', 'All conditions are met.');
}

function refuseUnmet(task: Task): void {
  const unmet = task.acceptance.filter((condition) => !condition.done).map((condition) => condition.id);
  refuseUnreadableConditions(task, 'acceptance_unmet');
  if (unmet.length > 0) {
    const reason = `Verify each, then tick it: \`agboard ac check ${task.id} ${unmet.join(' ')}\`.`;
    throw new BoardError('acceptance_unmet', `Task ${task.id} has unmet conditions: ${unmet.join(', ')}.`, reason);
  }
}

/** The new condition tells the agent what is wanted, and keeps the task from finishing again at once. */
function withRework(task: Task, reason: string): Task {
  if (task.acceptanceError) return task;
  const acceptance = withConditions(task, [reason]);
  return {
    ...task,
    acceptance: acceptance.map((each, at) => (task.acceptance[at] ? each : { ...each, topic: FEEDBACK_TOPIC })),
  };
}

/** For a task that is about to be closed or removed, which must not leave work behind. */
export function withoutBranch<T extends Pick<Task, 'id' | 'branch'>>(task: T, { emptyBranches }: Context): T {
  const { id, branch } = task;
  if (!branch) return task;
  if (emptyBranches?.has(id)) return { ...task, branch: null };
  const reason = `A person can land it with \`agboard land ${id}\`, or drop it with \`agboard discard ${id}\`.`;
  throw new BoardError('not_landed', `Task ${id} has work on ${branch} that has not landed.`, reason);
}

/** For a task that leaves Done, and would finish again at once if all its conditions stayed met. */
export function reopened(task: Task, reason = 'Reopened: more work is needed.'): Task {
  return task.assignee === 'ai' && hasMetAllConditions(summarize(task)) ? withRework(task, reason) : task;
}

export function move(task: Task, context: Context, lane: Lane, reason?: string): Task {
  guardNote(task, context);
  if (lane === task.taskStatus) return task;
  guardChange(task, context);
  guardClaim(task, context);
  if (lane === 'done' && isAgent(context)) {
    const mended = withLandingMet(task);
    refuseUnmet(mended);
    if (task.submittedAt) return task;
    if (endsBySubmitting(task)) return submit(mended, context, reason);
  }
  if (lane === 'done' && task.branch) return move(withoutBranch(task, context), context, lane, reason);
  if (lane === 'done' && task.submittedAt) {
    return record(inLane(task, lane, context.now), context, 'move', reason ?? 'Approved.');
  }
  if (task.submittedAt) return sendBack(task, context, reason, lane);

  const reopens = task.taskStatus === 'done';
  const moved = inLane(reopens ? reopened(task, reason) : task, lane, context.now);
  return record(moved, context, 'move', reason ?? `Moved to ${LANE_NAMES[lane]}.`, reopens ? { reopens } : {});
}

/** A submitted task stays in Doing, and a Done one goes back to Todo. */
export function sendBack(task: Task, context: Context, reason = 'More work is needed.', lane?: Lane): Task {
  requirePerson(context, 'send a task back');
  refuseArchived(task);
  if (!task.submittedAt && task.taskStatus !== 'done') {
    const remedy = `To ask for more, add a condition: \`agboard ac add ${task.id} TEXT\`.`;
    throw new BoardError('invalid_state_for_column', `Task ${task.id} is neither submitted nor Done.`, remedy);
  }
  const target = lane ?? (task.submittedAt ? 'doing' : 'todo');
  return record(inLane(withRework(task, reason), target, context.now), context, 'send-back', reason);
}

export function archive(task: Task, context: Context): Task {
  if (task.archivedAt) return task;
  guardChange(task, context);
  guardClaim(task, context);
  const submittedAt = task.review ? task.submittedAt : null;
  const archived = { ...atRest(withoutBranch(task, context)), submittedAt, archivedAt: context.now };
  return record(archived, context, 'archive', 'Archived.');
}

export function restore(task: Task, context: Context): Task {
  if (!task.archivedAt) return task;
  guardChange(task, context);
  return record({ ...task, archivedAt: null }, context, 'restore', 'Restored.');
}

// An archived or removed task blocks nothing. If it was unfinished, the tasks that need it become drafts, so that no
// agent starts them without it.

const named = (ids: number[]): string => `${ids.length > 1 ? 'tasks' : 'task'} ${ids.join(', ')}`;

/** A draft that a person made stays theirs to release. */
const isOwnDraft = ({ isDraft, draftFor }: Pick<Task, 'isDraft' | 'draftFor'>): boolean =>
  isDraft && draftFor.length === 0;

/** The open tasks that wait for some of `ids` and are not among them, each with the ones that it waits for. */
export function strandedBy(board: Board, ids: number[]): Map<number, number[]> {
  const leaving = new Set(ids);
  const isLost = (id: number): boolean => leaving.has(id) && !board.tasks.get(id)?.archivedAt;
  const entries = [...board.open.values()]
    .filter((task) => !leaving.has(task.id) && !isOwnDraft(task))
    .map((task): [number, number[]] => [task.id, blockedBy(task, board).filter(isLost)]);
  return new Map(entries.filter(([, lost]) => lost.length > 0));
}

export function isArchivedUnfinished(task: TaskSummary | undefined): boolean {
  return Boolean(task?.archivedAt) && task?.taskStatus !== 'done';
}

export function draftWithout(task: Task, context: Context, lost: number[], fate: 'archived' | 'removed'): Task {
  if (lost.length === 0 || !isOpen(task) || isOwnDraft(task)) return task;
  guardClaim(task, context);
  const draftFor = fate === 'removed' ? [] : [...new Set([...(task.isDraft ? task.draftFor : []), ...lost])];
  const reason = `A draft, because ${named(lost)}, which it needs, ${lost.length > 1 ? 'were' : 'was'} ${fate} unfinished.`;
  return record({ ...atRest(task), isDraft: true, draftFor }, context, 'edit', reason);
}

export function releaseWith(task: Task, context: Context, restored: ReadonlySet<number>): Task {
  const back = task.draftFor.filter((id) => restored.has(id));
  if (back.length === 0 || !task.isDraft) return task;
  const draftFor = task.draftFor.filter((id) => !restored.has(id));
  const outcome = draftFor.length > 0 ? `Still a draft for ${named(draftFor)}` : 'No longer a draft';
  const reason = `${outcome}, after ${named(back)} came back from the archive.`;
  return record({ ...task, isDraft: draftFor.length > 0, draftFor }, context, 'edit', reason);
}
