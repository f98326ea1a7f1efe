// What `stats` and `export` say. The export is meant for other people's eyes, so it holds no path of this machine.

import { type Board, projectOf } from '../board.ts';
import { doneTasks, groupByEpic, openTasks } from '../order.ts';
import { blockedBy } from '../readiness.ts';
import type { ReportRow, Spans, Stats, StatusReport } from '../schemas/reports.ts';
import { isOpen, type TaskSummary } from '../summary.ts';
import type { PendingRequest, Task } from '../task.ts';
import { costsOf } from '../team/usage.ts';
import { formatTime } from '../time.ts';
import { countTasks } from '../views.ts';

type Interval = [from: string | null, to: string | null];

const WEEK = 7 * 24 * 60 * 60 * 1000;
const A_MONDAY = Date.UTC(1970, 0, 5);

const weekOf = (time: string): number => Math.floor((Date.parse(time) - A_MONDAY) / WEEK);

/** Leaves out the first-run guide's cards, which are not the project's work. */
export function projectTasks(board: Board): TaskSummary[] {
  return [...board.tasks.values()].filter((task) => !task.isSample);
}

/** The durations in rising order, without those that lack an end or are negative. */
function secondsOf(intervals: Interval[]): number[] {
  return intervals
    .flatMap(([from, to]) => (from && to && from <= to ? (Date.parse(to) - Date.parse(from)) / 1000 : []))
    .sort((left, right) => left - right);
}

function spansOf(intervals: Interval[]): Spans {
  const seconds = secondsOf(intervals);
  const count = seconds.length;
  const [low, high] = [seconds[Math.ceil(count / 2) - 1], seconds[Math.floor(count / 2)]];
  return {
    count,
    medianSeconds: low === undefined || high === undefined ? null : Math.round((low + high) / 2),
    p90Seconds: seconds[Math.ceil((count * 9) / 10) - 1] ?? null,
  };
}

function perWeek(done: TaskSummary[], now: string, weeks: number): Stats['finishedPerWeek'] {
  const first = weekOf(now) - weeks + 1;
  const rows = Array.from({ length: weeks }, (_, index) => ({
    week: formatTime(new Date(A_MONDAY + (first + index) * WEEK)).slice(0, 10),
    count: 0,
  }));
  for (const { taskStatusChangedAt } of done) {
    const row = taskStatusChangedAt && rows[weekOf(taskStatusChangedAt) - first];
    if (row) row.count++;
  }
  return rows;
}

/** `whole` are the tasks that have answers or runs. Archiving a finished task doesn't take it out of the figures. */
export function boardStats(board: Board, whole: Task[], now: string, weeks: number): Stats {
  const tasks = projectTasks(board);
  const open = tasks.filter(isOpen);
  const done = tasks.filter((task) => task.taskStatus === 'done');
  const pending = open.filter((task) => task.agentStatus === 'pending');
  return {
    counts: {
      ...countTasks(tasks),
      drafts: open.filter((task) => task.isDraft).length,
      blocked: open.filter((task) => blockedBy(task, board).length > 0).length,
      pending: pending.length,
      submitted: open.filter((task) => task.submittedAt).length,
    },
    finishedPerWeek: perWeek(done, now, weeks),
    cycleTime: spansOf(done.map((task) => [task.startedAt, task.taskStatusChangedAt])),
    leadTime: spansOf(done.map((task) => [task.createdAt, task.taskStatusChangedAt])),
    answerWait: spansOf(whole.flatMap((task) => task.requestAnswers).map(({ askedAt, at }) => [askedAt, at])),
    oldestQuestionSeconds: secondsOf(pending.map((task) => [task.askedAt, now])).at(-1) ?? null,
    cost: costsOf(whole.filter(({ runs }) => runs.length > 0)),
  };
}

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
