// What the index alone can answer. These load no parser unless a file has changed.
import type { Board } from '../../model/board.ts';
import { matchingTasks, type TaskFilter } from '../../model/filter.ts';
import { doneTasks, openTasks } from '../../model/order.ts';
import { readyTasks } from '../../model/readiness.ts';
import { type ProgressOptions, progressTable } from '../../model/reports/progress.ts';
import type { ProgressTable } from '../../model/schemas/views.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Lane } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import type { ReadOptions } from '../../store/index/refresh.ts';
import { readBoard, readBoardSince, type StoredBoard } from '../../store/reading/read-board.ts';
import { existingEpicId } from '../references.ts';

export { readBoard, readBoardSince, type StoredBoard };

export type ListRequest = Pick<TaskFilter, 'lane' | 'state' | 'labels' | 'assignee' | 'owner'> & {
  /** As it was typed. */
  epic?: string | undefined;
  /** Only what would be handed to the agent of this name. */
  readyFor?: string | undefined;
  archived?: boolean | undefined;
};

function inListOrder(board: Board, { lane, readyFor, archived }: ListRequest): TaskSummary[] {
  if (readyFor !== undefined) return archived ? [] : readyTasks(board, readyFor);
  if (archived) return [...board.tasks.values()].filter((task) => task.archivedAt);
  const open = openTasks(board);
  const inLane = (wanted: Lane): TaskSummary[] => open.filter((task) => task.taskStatus === wanted);
  return [...inLane('todo'), ...inLane('doing'), ...(lane && lane !== 'done' ? [] : doneTasks(board))];
}

/** Lane by lane: Todo and Doing in the order of work, Done newest first. */
export function filterTasks(board: Board, filter: ListRequest = {}): TaskSummary[] {
  const epicId = filter.epic === undefined ? undefined : existingEpicId(board, filter.epic);
  return matchingTasks(inListOrder(board, filter), { ...filter, epicId }, board);
}

export async function readProgress(
  root: string,
  options?: ProgressOptions,
  reading?: ReadOptions,
): Promise<ProgressTable> {
  return progressTable(await readBoard(root, reading), formatTime(), options);
}

/** Refuses an epic that doesn't exist, since a typing error would look like a board with no work. */
export async function filterFor(root: string, epic: string | undefined, labels: string[]): Promise<TaskFilter> {
  return { labels, epicId: epic === undefined ? undefined : existingEpicId(await readBoard(root), epic) };
}
