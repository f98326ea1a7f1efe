// What the index alone can answer. These load no parser unless a file has changed.
import type { Board } from '../../model/board.ts';
import { doneTasks, openTasks } from '../../model/order.ts';
import { type ProgressOptions, type ProgressTable, progressTable } from '../../model/progress.ts';
import { readyTasks } from '../../model/readiness.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { AgentState, Lane, Party } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import type { ReadOptions } from '../../store/index/refresh.ts';
import { readBoard } from '../../store/read-board.ts';
import { existingEpicId } from '../references.ts';

export { readBoard };

type TaskFilter = {
  lane?: Lane | undefined;
  state?: AgentState | undefined;
  epic?: string | undefined;
  /** A task must have them all. */
  labels?: string[] | undefined;
  assignee?: Party | undefined;
  /** Only what would be handed to the agent of this name. */
  readyFor?: string | undefined;
  archived?: boolean | undefined;
};

function inListOrder(board: Board, { lane, readyFor, archived }: TaskFilter): TaskSummary[] {
  if (readyFor !== undefined) return archived ? [] : readyTasks(board, readyFor);
  if (archived) return [...board.tasks.values()].filter((task) => task.archivedAt);
  const open = openTasks(board);
  const inLane = (wanted: Lane): TaskSummary[] => open.filter((task) => task.taskStatus === wanted);
  return [...inLane('todo'), ...inLane('doing'), ...(lane && lane !== 'done' ? [] : doneTasks(board))];
}

/** Lane by lane: Todo and Doing in the order of work, Done newest first. */
export function filterTasks(board: Board, filter: TaskFilter = {}): TaskSummary[] {
  const { lane, state, assignee, labels = [] } = filter;
  const epicId = filter.epic === undefined ? undefined : existingEpicId(board, filter.epic);
  return inListOrder(board, filter).filter(
    (task) =>
      (!lane || task.taskStatus === lane) &&
      (!state || task.agentStatus === state) &&
      (!assignee || task.assignee === assignee) &&
      (!epicId || task.epicId === epicId) &&
      labels.every((label) => task.labels.includes(label)),
  );
}

export async function readProgress(
  root: string,
  options?: ProgressOptions,
  reading?: ReadOptions,
): Promise<ProgressTable> {
  return progressTable(await readBoard(root, reading), formatTime(), options);
}
