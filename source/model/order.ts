import type { Board } from './board.ts';
import type { TaskSummary } from './summary.ts';
import { compareText } from './time.ts';

/** The listed items first, in the list's order; the rest keep theirs. IDs of no item are ignored. */
export function listedFirst<Id, T extends { id: Id }>(items: T[], listed: readonly Id[]): T[] {
  if (listed.length === 0) return items;
  const rank = new Map(listed.map((id, index) => [id, index]));
  return items.toSorted((left, right) => (rank.get(left.id) ?? listed.length) - (rank.get(right.id) ?? listed.length));
}

/** An epic orders its own tasks, and BOARD.md those that have none. */
export function priorityOf(board: Board, epicId: string | null): number[] {
  return (epicId === null ? board.settings : board.epics.get(epicId))?.priority ?? [];
}

/** Groups tasks (given by ID) by epic, all in the order of work. The key `null`, for those with none, comes last. */
export function groupByEpic<T extends Pick<TaskSummary, 'id' | 'epicId'>>(
  board: Board,
  tasks: Iterable<T>,
): Map<string | null, T[]> {
  const groups = new Map([...board.epics.keys(), null].map((id): [string | null, T[]] => [id, []]));
  for (const task of tasks) groups.get(task.epicId)?.push(task);
  for (const [id, members] of groups) groups.set(id, listedFirst(members, priorityOf(board, id)));
  return groups;
}

/** An epic's tasks in its order, archived ones included. */
export function membersOf(board: Board, epicId: string): TaskSummary[] {
  return groupByEpic(board, board.tasks.values()).get(epicId) ?? [];
}

/** Todo and Doing tasks, in the order that agents take them. */
export function openTasks(board: Board): TaskSummary[] {
  return [...groupByEpic(board, board.open.values()).values()].flat();
}

/** Unarchived Done tasks, the most recently finished first. */
export function doneTasks(board: Board): TaskSummary[] {
  return [...board.tasks.values()]
    .filter((task) => task.taskStatus === 'done' && !task.archivedAt)
    .sort((left, right) => compareText(right.taskStatusChangedAt, left.taskStatusChangedAt) || right.id - left.id);
}
