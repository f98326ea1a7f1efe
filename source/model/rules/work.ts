// A task that has a branch: starting it, sending it back to the agents, landing and discarding it.

import { BoardError } from '../errors.ts';
import {
  isLandingCondition,
  LANDING_TOPIC,
  type Landed,
  type Task,
  withConditions,
  withLandingMet,
  withRemainingConditions,
} from '../task.ts';
import { CONCERN } from '../work/concerns.ts';
import type { Setback } from '../work/state.ts';
import { FINDINGS } from '../work/verdict.ts';
import { type Context, record } from './context.ts';
import { ask } from './decisions.ts';
import { guardChange, refuseArchived, refuseDone, requirePerson } from './guards.ts';
import { atRest, inLane, submit } from './lanes.ts';
import { askWhatNow, CONFLICT, conflictsInARow, countFailure } from './tries.ts';

const FREE_CONFLICTS = 5;

const LANDING_CONDITIONS: Record<Setback['kind'], string> = {
  check_failed: 'The checks pass on top of the target branch. `agboard logs` shows what failed.',
  conflict: 'The conflicts with the target branch are resolved in the worktree.',
  review: "The reviewer's findings are dealt with.",
  concern: 'Each concern about the work is undone, or explained in a note.',
  submodule: 'No submodule has edits, or commits that are not published.',
};

export function guardStart(task: Task, context: Context): void {
  guardChange(task, context);
  refuseArchived(task);
  refuseDone(task);
}

/** For a `branch` key that no record on this machine stands behind. */
export function workElsewhereError({ id, branch, history }: Task): BoardError {
  const starter = history.findLast(({ kind }) => kind === 'start')?.by;
  return new BoardError(
    'task_claimed',
    `Task ${id} has the branch ${branch}, which ${starter ? `${starter} started elsewhere` : 'was not started here'}.`,
    `Land it where it was started. To begin afresh here, a person can run \`agboard discard ${id}\`.`,
  );
}

export function startWork(task: Task, context: Context, branch: string): Task {
  if (task.branch === branch) return task;
  guardStart(task, context);
  const moved = task.taskStatus === 'doing' ? task : inLane(task, 'doing', context.now);
  return record({ ...moved, branch }, context, 'start', `Started on the branch ${branch}.`);
}

function withLandingCondition(task: Task, text: string): Task {
  if (task.acceptanceError) return task;
  const present = task.acceptance.find(isLandingCondition);
  const conditions = present ? task.acceptance : withConditions(task, [text]);
  const own = present ?? conditions.at(-1);
  const acceptance = conditions.map((each) =>
    each === own ? { ...each, text, done: false, topic: LANDING_TOPIC } : each,
  );
  return { ...task, acceptance };
}

/** An agent that can only edit files can't tick, and the checks will show whether the condition is met. */
export function assumeMended(task: Task, context: Context): Task {
  const unmet = task.acceptance.filter(({ done }) => !done);
  const isOwn = task.agentStatus === 'running' && task.claimedBy === context.actor?.name;
  return isOwn && unmet.length > 0 && unmet.every(isLandingCondition) ? withLandingMet(task) : task;
}

/** For a task that its agent has set to Done in the file, which only a landing may do. */
export function submitInstead(task: Task, context: Context): Task {
  return task.branch && task.taskStatus === 'done' && !task.archivedAt ? submit(task, context) : task;
}

export type BackOutcome = 'asked' | 'check_failed' | 'conflict' | 'concern' | 'review_failed';

export function goBack(
  task: Task,
  context: Context,
  setback: Setback,
  tries: number,
): { task: Task; outcome: BackOutcome } {
  const { kind, summary } = setback;
  const reopened = withLandingCondition(inLane(task, 'doing', context.now), LANDING_CONDITIONS[kind]);
  const isForAgents = task.assignee === 'ai';
  if (kind === 'review')
    return {
      task: record(reopened, context, FINDINGS, 'The work goes back with the findings.'),
      outcome: 'review_failed',
    };
  if (kind === 'submodule') {
    return {
      task: isForAgents ? askWhatNow(reopened, context, `This task can't land. ${summary}`) : reopened,
      outcome: 'asked',
    };
  }
  if (kind === 'concern') return { task: record(reopened, context, CONCERN, summary), outcome: kind };
  // A conflict comes from other tasks' landings, so it counts as a failed try only after several in a row.
  const isFree = !isForAgents || (kind === 'conflict' && conflictsInARow(task) < FREE_CONFLICTS);
  if (isFree)
    return { task: record(reopened, context, kind === 'conflict' ? CONFLICT : 'check', summary), outcome: kind };
  return { task: countFailure(reopened, context, { note: summary, cause: summary, tries }), outcome: kind };
}

const STRAY_TOPIC = 'stray-commits';

export const asksAboutStrays = ({ pendingRequest }: Task): boolean => pendingRequest?.topic === STRAY_TOPIC;

/** Any answer lets landings go on. What becomes of the commits is left to the person and their git. */
export function askAboutStrays(task: Task, context: Context, news: string): Task {
  const choices = [
    { id: 'removed', label: 'I have removed or reverted them' },
    { id: 'keep', label: 'Keep them there' },
  ];
  const reopened = withLandingCondition(
    inLane(task, 'doing', context.now),
    'The work is on its own branch, and nowhere else.',
  );
  return ask(reopened, context, { question: `${news} What should become of them?`, choices, topic: STRAY_TOPIC });
}

/** `submittedAt` is the submission that was offered. Work that a person offers unasked becomes submitted by that. */
export function noteOffer(task: Task, context: Context, address: string, submittedAt: string | null): Task {
  const reason = `${task.pullRequest === address ? 'Updated' : 'Opened'} the pull request ${address}`;
  const offered = { ...task, pullRequest: address };
  const isUnsubmitted = submittedAt === null && task.submittedAt === null;
  return isUnsubmitted ? submit(withLandingMet(offered), context, reason) : record(offered, context, 'offer', reason);
}

/** The unmet condition keeps the task from being submitted again before an agent has read the answer. */
export function noteClosedOffer(task: Task, context: Context, elsewhere?: { base: string; into: string }): Task {
  if (task.archivedAt) return task;
  const [ending, condition] = elsewhere
    ? [`merged into ${elsewhere.base}, so ${elsewhere.into} lacks the work`, `The work is ready for ${elsewhere.into}.`]
    : ['closed without merging', 'Whatever the pull request was closed for is mended.'];
  const news = `The pull request ${task.pullRequest} was ${ending}.`;
  const reopened = withLandingCondition(inLane(task, 'doing', context.now), condition);
  const isAsked = task.assignee === 'ai' && !task.isDraft;
  return isAsked ? askWhatNow(reopened, context, news) : record(reopened, context, 'offer', news);
}

/** `landed` is null for work that changed no file. */
export function finishLanded(task: Task, context: Context, landed: Landed | null, isByHand: boolean): Task {
  const how = isByHand ? 'Found merged into' : 'Landed on';
  const reason = landed ? `${how} ${landed.into} as ${landed.commit.slice(0, 7)}.` : 'Finished, with no file changed.';
  const done = inLane(withLandingMet(task), 'done', context.now);
  return record({ ...done, branch: null, landed: landed ?? task.landed }, context, 'finish', reason);
}

/** Back in Todo, with no work and no tick. */
function undone(task: Task, { now }: Context): Task {
  const acceptance = task.acceptance
    .filter((each) => !isLandingCondition(each))
    .map((each) => ({ ...each, done: false }));
  return withRemainingConditions({ ...inLane(task, 'todo', now), branch: null, pullRequest: null }, acceptance);
}

export function discardWork(task: Task, context: Context, keptRef: string | null, why?: string): Task {
  requirePerson(context, 'discard work');
  const what = keptRef ? `Discarded the work. It is kept as ${keptRef}.` : `Let go of the branch ${task.branch}.`;
  const reason = why ? `${what} The reason: ${why}` : what;
  // The task was closed without this work, and only its worktree was left. It stays closed.
  if (!task.branch && (task.taskStatus === 'done' || task.archivedAt)) return record(task, context, 'discard', reason);
  return record(undone(task, context), context, 'discard', reason);
}

/** It is a draft, so that no agent does the same again before a person has changed the task. */
export function revertLanded(task: Task, context: Context, commit: string, reason?: string): Task {
  if (!task.landed || task.branch) return task;
  const news = [`Reverted on ${task.landed.into} by ${commit.slice(0, 7)}.`, reason].filter(Boolean).join(' ');
  return record({ ...undone(task, context), landed: null, isDraft: true }, context, 'revert', news, { reopens: true });
}

export function setAside(task: Task, context: Context): Task {
  if (task.isDraft) return task;
  return record({ ...atRest(task), isDraft: true }, context, 'edit', 'Stopped, and made a draft.');
}
