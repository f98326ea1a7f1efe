// Figures and the status report. Only the tasks that have questions are read from their files.
import type { Problem } from '../../model/board.ts';
import { boardStats, projectTasks, statusReport } from '../../model/reports/board-reports.ts';
import type { Stats, StatusReport } from '../../model/schemas/reports.ts';
import { formatTime } from '../../model/time.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';

export async function readStats(root: string, weeks: number): Promise<Stats & { problems: Problem[] }> {
  const board = await readBoard(root);
  const whole = projectTasks(board)
    .filter((task) => task.answerMarks.length > 0 || task.lastRunAt !== null)
    .flatMap((task) => taskIfReadable(root, task.id) ?? []);
  return { ...boardStats(board, whole, formatTime(), weeks), problems: board.problems };
}

export async function readStatusReport(root: string, finishedCount: number): Promise<StatusReport> {
  const board = await readBoard(root);
  return statusReport(board, formatTime(), finishedCount, (id) => taskIfReadable(root, id)?.pendingRequest ?? null);
}
