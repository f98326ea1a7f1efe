import path from 'node:path';
import { type Board, cursorOf, epicFile, projectOf, taskFile } from '../board.ts';
import { doneTasks, groupByEpic } from '../order.ts';
import { blockedBy } from '../readiness.ts';
import type { BoardHeader, ProgressRow, ProgressTable } from '../schemas/views.ts';
import type { TaskSummary } from '../summary.ts';

export type ProgressOptions = { includePending?: boolean | undefined; includeDone?: number | undefined };

// Not `path.join`, which is slow for thousands of rows.
const absolute = (root: string, file: string): string => `${root}/${file}`.replaceAll('/', path.sep);

export const taskPath = (root: string, id: number): string => absolute(root, taskFile(id));
export const documentPath = (root: string, epicId: string): string => absolute(root, epicFile(epicId));

export function boardHeader(board: Board, fetchedAt: string): BoardHeader {
  return { fetchedAt, project: projectOf(board.settings), version: board.version, cursor: cursorOf(board) };
}

export function progressRow(task: TaskSummary, board: Board): ProgressRow {
  const blockers = blockedBy(task, board);
  return {
    id: task.id,
    title: task.title,
    assignee: task.assignee,
    taskStatus: task.taskStatus,
    agentStatus: task.agentStatus,
    isDraft: task.isDraft,
    acceptance: task.acceptance,
    acceptanceError: task.acceptanceError,
    taskPath: taskPath(board.root, task.id),
    ...(blockers.length > 0 && { blockedBy: blockers }),
    ...(task.claimedBy !== null && { claimedBy: task.claimedBy }),
    ...(task.branch !== null && { branch: task.branch }),
  };
}

export function pendingTasks(board: Board): TaskSummary[] {
  return [...board.open.values()].filter((task) => task.agentStatus === 'pending' && !task.isSample);
}

export function progressTable(board: Board, fetchedAt: string, options: ProgressOptions = {}): ProgressTable {
  const open = [...board.open.values()].filter((task) => !task.isSample);
  const workable = open.filter((task) => task.agentStatus !== 'pending');
  const groups = groupByEpic(board, workable);
  const rowsOf = (epicId: string | null): ProgressRow[] =>
    (groups.get(epicId) ?? []).map((task) => progressRow(task, board));

  const table: ProgressTable = {
    ...boardHeader(board, fetchedAt),
    epics: [...board.epics.values()]
      .map(({ id, name, priorityError }) => ({
        id,
        name,
        documentPath: documentPath(board.root, id),
        priorityError,
        tasks: rowsOf(id),
      }))
      .filter((epic) => epic.tasks.length > 0),
    unassigned: rowsOf(null),
  };
  if (options.includePending) {
    table.pending = pendingTasks(board).map((task) => ({
      ...progressRow(task, board),
      epicId: task.epicId,
      question: task.question,
    }));
  }
  if (options.includeDone !== undefined) {
    const activeEpics = new Set(open.map((task) => task.epicId));
    table.done = doneTasks(board)
      .filter((task) => task.epicId !== null && activeEpics.has(task.epicId) && !task.isSample)
      .slice(0, options.includeDone)
      .map((task) => ({ ...progressRow(task, board), epicId: task.epicId }));
  }
  if (board.problems.length > 0) table.problems = board.problems;
  return table;
}
