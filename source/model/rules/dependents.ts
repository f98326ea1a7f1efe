// An archived or removed task blocks nothing. If it was unfinished, the tasks that need it become drafts, so that no
// agent starts them without it.
import type { Board } from '../board.ts';
import { blockedBy } from '../readiness.ts';
import { isOpen, type TaskSummary } from '../summary.ts';
import type { Task } from '../task.ts';
import { type Context, record } from './context.ts';
import { guardClaim } from './guards.ts';
import { atRest } from './lanes.ts';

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
