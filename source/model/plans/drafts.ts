// Which drafts wait for the approval of which planning task.
import type { Board } from '../board.ts';
import { listedFirst, priorityOf } from '../order.ts';
import type { TaskSummary } from '../summary.ts';

type Planning = Pick<TaskSummary, 'plan'>;

/** A draft that lost a dependency, or whose agent was stopped, is held back for a reason of its own. */
export const isProposed = (task: Pick<TaskSummary, 'isDraft' | 'draftFor' | 'taskStatus' | 'archivedAt'>): boolean =>
  task.isDraft && task.draftFor.length === 0 && task.taskStatus === 'todo' && !task.archivedAt;

/** Those in its epic, in the order of work. The person may have added some, or moved some elsewhere. */
export function draftsOf({ plan }: Planning, board: Board): TaskSummary[] {
  if (!plan?.epicId) return [];
  const drafts = [...board.open.values()].filter(
    (task) => task.epicId === plan.epicId && !task.plan && isProposed(task),
  );
  return listedFirst(drafts, priorityOf(board, plan.epicId));
}

/** The open planning tasks that have proposed something, by their epics. */
export function openPlans({ open }: Pick<Board, 'open'>): Map<string | null, TaskSummary> {
  return new Map([...open.values()].flatMap((task) => (task.plan?.epicId ? [[task.plan.epicId, task]] : [])));
}

/** What a task waits for once some are dropped from a plan: in place of each of those, what that one waited for. */
export function bridged(dependsOn: number[], dropped: (id: number) => number[] | undefined): number[] {
  const all = new Set(dependsOn);
  // A Set's iterator visits entries added meanwhile, so this passes over a run of dropped tasks.
  for (const id of all) for (const further of dropped(id) ?? []) all.add(further);
  return [...all].filter((id) => !dropped(id));
}
