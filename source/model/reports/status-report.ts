// What `export` says. It is meant for other people's eyes, so it holds no path of this machine.
import { type Board, type Project, projectOf } from '../board.ts';
import { doneTasks, groupByEpic, openTasks } from '../order.ts';
import type { TaskSummary } from '../summary.ts';
import type { PendingRequest } from '../task.ts';
import { type Counts, countTasks } from '../views.ts';
import { projectTasks } from './stats.ts';

export type ReportRow = Pick<TaskSummary, 'id' | 'title' | 'epicId' | 'acceptance'>;

export type StatusReport = {
  fetchedAt: string;
  project: Project;
  counts: Counts;
  /** Those that have unarchived tasks. The tasks with no epic come last, with a null ID and name. */
  epics: Array<{ id: string | null; name: string | null; counts: Counts }>;
  questions: Array<ReportRow & PendingRequest>;
  submitted: ReportRow[];
  doing: ReportRow[];
  finished: Array<ReportRow & { finishedAt: string | null }>;
  /** How many tasks are left out because their files can't be read. */
  unreadable: number;
};

const rowOf = ({ id, title, epicId, acceptance }: TaskSummary): ReportRow => ({ id, title, epicId, acceptance });

export function statusReport(
  board: Board,
  fetchedAt: string,
  finishedCount: number,
  questionOf: (id: number) => PendingRequest | null,
): StatusReport {
  const tasks = projectTasks(board);
  const open = openTasks(board).filter((task) => !task.isSample);
  return {
    fetchedAt,
    project: projectOf(board.settings),
    counts: countTasks(tasks),
    epics: [...groupByEpic(board, tasks)]
      .filter(([, members]) => members.some((task) => !task.archivedAt))
      .map(([id, members]) => ({ id, name: board.epics.get(id ?? '')?.name ?? null, counts: countTasks(members) })),
    questions: open.flatMap((task) => {
      const request = task.question === null ? null : questionOf(task.id);
      return request ? { ...rowOf(task), ...request } : [];
    }),
    submitted: open.filter((task) => task.submittedAt).map(rowOf),
    doing: open.filter((task) => task.taskStatus === 'doing' && !task.submittedAt).map(rowOf),
    finished: doneTasks(board)
      .filter((task) => !task.isSample)
      .slice(0, finishedCount)
      .map((task) => ({ ...rowOf(task), finishedAt: task.taskStatusChangedAt })),
    unreadable: board.unreadable.size,
  };
}
