// Where a task stands. Every view, every report and the scheduler take that from `stageOf`.

import { blockedBy, type TaskLookup } from '../readiness.ts';
import type { TaskSummary } from '../summary.ts';
import type { AgentRow, RunnerStatus } from '../team/work.ts';
import type { Concern } from './concerns.ts';
import { followsDependencies, mayLand, openConcerns, type Submitted, submittedNow, type WorkRecord } from './state.ts';

export const STAGES = [
  'draft',
  /** For a dependency. */
  'waiting',
  'ready',
  'for_person',
  'preparing',
  'working',
  /** Its runner was killed, and the next one takes it up. */
  'interrupted',
  'permission',
  'question',
  /** Its work is on another machine, or its agent has yet to exit. */
  'submitted',
  /** Handed in, and nobody has checked it yet. */
  'unchecked',
  'checking',
  'review',
  /** Checked, and free to land without a further word. */
  'queued',
  /** Built on work that must land, or be mended, first. */
  'held',
  /** Something is in the way of its landing. */
  'blocked',
  /** In a pull request. */
  'offered',
  'landing',
  'done',
  'archived',
] as const;
export type Stage = (typeof STAGES)[number];

/** What this machine knows beside the board's files. */
export type Local = {
  /** By task, for work that has not landed. */
  records: ReadonlyMap<number, WorkRecord>;
  runners: RunnerStatus[];
  killed: RunnerStatus[];
};

export const NOTHING_LOCAL: Local = { records: new Map(), runners: [], killed: [] };

type Staged = Pick<
  TaskSummary,
  | 'id'
  | 'assignee'
  | 'taskStatus'
  | 'agentStatus'
  | 'isDraft'
  | 'review'
  | 'submittedAt'
  | 'archivedAt'
  | 'claimedBy'
  | 'branch'
  | 'pullRequest'
  | 'dependsOn'
>;

export function agentOn({ runners }: Pick<Local, 'runners'>, id: number): AgentRow | undefined {
  return runners.flatMap(({ agents }) => agents).find(({ taskId }) => taskId === id);
}

/** In a team, each task's agent has the runner's name and a number. */
export function isClaimOf({ name, jobs }: RunnerStatus, { claimedBy }: Pick<Staged, 'claimedBy'>): boolean {
  return jobs === null ? claimedBy === name : claimedBy?.replace(/-\d+$/, '') === name;
}

/** Only for these can this machine know more than the task's file does. */
export const hasLocalFacts = ({ branch, agentStatus }: Staged): boolean => branch !== null || agentStatus === 'running';

export function obstacleOf(task: Pick<Staged, 'id' | 'submittedAt'>, { records }: Local): string | undefined {
  const record = records.get(task.id);
  return record && submittedNow(record.state, task)?.obstacle;
}

export function concernsOn(task: Pick<Staged, 'id' | 'submittedAt'>, { records }: Pick<Local, 'records'>): Concern[] {
  const record = records.get(task.id);
  const submitted = record && submittedNow(record.state, task);
  return submitted ? openConcerns(submitted) : [];
}

/** Whether a task's checked work may be built on, and its check still holds. It remembers, so a long chain is walked once. */
export function soundWork(
  board: TaskLookup,
  { records }: Pick<Local, 'records'>,
): (id: number) => Submitted | undefined {
  const known = new Map<number, Submitted | undefined>();
  const soundOf = (id: number): Submitted | undefined => {
    if (known.has(id)) return known.get(id);
    // This also ends a circle of dependencies.
    known.set(id, undefined);
    const [task, record] = [board.open.get(id), records.get(id)];
    const submitted = task?.submittedAt && !task.isDraft && record ? submittedNow(record.state, task) : undefined;
    if (!task || !submitted?.candidate) return undefined;
    const { below = [] } = submitted.candidate;
    const wasCheckedWith = (other: Submitted | undefined): boolean => below.includes(other?.submission.id ?? '');
    if (!followsDependencies(record) || blockedBy(task, board).map(soundOf).every(wasCheckedWith))
      known.set(id, submitted);
    return known.get(id);
  };
  return soundOf;
}

/** The unlanded tasks that it depends on, directly or not, in an order in which they can land. */
export function tasksBelow(task: Pick<Staged, 'id' | 'dependsOn'>, board: TaskLookup): number[] {
  const [seen, order] = [new Set([task.id]), [] as number[]];
  const visit = (each: Pick<Staged, 'dependsOn'>): void => {
    for (const id of blockedBy(each, board).sort((left, right) => left - right)) {
      if (seen.has(id)) continue;
      seen.add(id);
      visit(board.open.get(id) ?? { dependsOn: [] });
      order.push(id);
    }
  };
  visit(task);
  return order;
}

/** Each after the work that it is built on, and otherwise as they are given. */
export function inLandingOrder<Each extends { id: number }>(items: Each[], board: TaskLookup): Each[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  const ids = items.flatMap(({ id }) => [...tasksBelow(board.open.get(id) ?? { id, dependsOn: [] }, board), id]);
  return [...new Set(ids)].flatMap((id) => byId.get(id) ?? []);
}

/** The tasks whose work was begun on top of this one's, directly or not. The nearest come first. */
export function tasksAbove(id: number, board: TaskLookup, { records }: Pick<Local, 'records'>): number[] {
  const begun = [...records].flatMap(([each, record]) => (followsDependencies(record) && board.open.get(each)) || []);
  const found = new Set([id]);
  // A Set's iterator visits entries added meanwhile.
  for (const below of found) for (const task of begun) if (task.dependsOn.includes(below)) found.add(task.id);
  return [...found].slice(1);
}

const LISTED_TASKS = 8;

export function listTasks(ids: number[]): string {
  const more = ids.length > LISTED_TASKS ? ` and ${ids.length - LISTED_TASKS} more` : '';
  return `${ids.slice(0, LISTED_TASKS).join(', ')}${more}`;
}

const FATES_ABOVE = {
  'send-back': 'That work waits, and is checked again on the new version.',
  discard: 'That work is kept, and waits until this task is done again.',
};

/** What stands on a task's work, and what a decision about it would mean for that. Empty if nothing does. */
export function describeAbove(ids: number[], decision?: keyof typeof FATES_ABOVE): string {
  if (ids.length === 0) return '';
  const subject =
    ids.length === 1 ? `Task ${ids[0]} is built on it.` : `${ids.length} tasks are built on it: ${listTasks(ids)}.`;
  return decision ? `${subject} ${FATES_ABOVE[decision]}` : subject;
}

function stageOfSubmitted(task: Staged, board: TaskLookup, local: Local, agent: AgentRow | undefined): Stage {
  // A runner tries a blocked landing again every few seconds, which is no change of stage.
  if (obstacleOf(task, local)) return 'blocked';
  if (agent) return agent.phase === 'working' ? 'submitted' : agent.phase === 'landing' ? 'landing' : 'checking';
  if (!task.branch) return 'review';
  const record = local.records.get(task.id);
  if (!record) return task.pullRequest ? 'offered' : 'submitted';
  const below = followsDependencies(record) ? blockedBy(task, board) : [];
  const soundOf = soundWork(board, local);
  if (!below.every(soundOf)) return 'held';
  const submitted = submittedNow(record.state, task);
  if (!submitted?.candidate || (below.length > 0 && !soundOf(task.id))) return 'unchecked';
  if (submitted.kind === 'offered') return 'offered';
  if (!mayLand(submitted, task)) return 'review';
  return below.length > 0 ? 'held' : 'queued';
}

export function stageOf(task: Staged, board: TaskLookup, local: Local): Stage {
  if (task.archivedAt) return 'archived';
  if (task.taskStatus === 'done') return 'done';
  if (task.agentStatus === 'pending') return 'question';
  const agent = agentOn(local, task.id);
  if (agent?.permission) return 'permission';
  if (task.submittedAt) return stageOfSubmitted(task, board, local, agent);
  if (task.agentStatus === 'running') {
    if (agent) return agent.phase === 'starting' || agent.phase === 'setup' ? 'preparing' : 'working';
    return local.killed.some((runner) => isClaimOf(runner, task)) ? 'interrupted' : 'working';
  }
  if (task.isDraft) return 'draft';
  if (blockedBy(task, board).length > 0) return 'waiting';
  return task.assignee === 'human' ? 'for_person' : 'ready';
}

export const WAITING_KINDS = ['permission', 'question', 'review', 'blocked'] as const;

const WAITS: Partial<Record<Stage, (typeof WAITING_KINDS)[number]>> = {
  permission: 'permission',
  question: 'question',
  submitted: 'review',
  unchecked: 'review',
  review: 'review',
  queued: 'review',
  offered: 'review',
  blocked: 'blocked',
};

/** What the person is needed for. Work that a runner has just now is not theirs to decide yet. */
export function waitsFor(task: Staged, board: TaskLookup, local: Local): (typeof WAITING_KINDS)[number] | undefined {
  const kind = WAITS[stageOf(task, board, local)];
  return kind === 'review' && agentOn(local, task.id) ? undefined : kind;
}

/** As far as the task's own file tells. */
export function stageInFile(task: Staged & { blockedBy: number[] }): Stage {
  return stageOf(task, { open: new Map(), unlanded: new Set(task.blockedBy), unreadable: new Set() }, NOTHING_LOCAL);
}
