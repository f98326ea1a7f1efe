import type { Board } from '../../model/board.ts';
import type { ProgressRow, ProgressTable } from '../../model/progress.ts';
import { blockedBy } from '../../model/readiness.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { LANE_NAMES, LANES } from '../../model/task.ts';
import { safeLine } from '../../model/text.ts';
import type { SearchHit } from '../../operations/search.ts';
import { columns } from './columns.ts';
import { problemFooter } from './problems.ts';
import { statusWords } from './status.ts';
import { paint, sections } from './style.ts';

function cells(task: TaskSummary, board: Board, second: string): string[] {
  const labels = task.labels.map((label) => paint('dim', `+${safeLine(label)}`));
  const status = statusWords(task, blockedBy(task, board)).join(' · ');
  return [
    String(task.id).padStart(3),
    paint('cyan', second),
    safeLine(task.title),
    [status, ...labels].filter(Boolean).join(' '),
  ];
}

const heading = (title: string, count: number): string =>
  `${paint('bold', safeLine(title))} ${paint('dim', String(count))}`;

/** With each task's lane, for lists that are grouped by something else. */
export function taskTable(tasks: TaskSummary[], board: Board): string {
  return columns(tasks.map((task) => cells(task, board, LANE_NAMES[task.taskStatus])));
}

export function laneLists(tasks: TaskSummary[], board: Board): string {
  const lanes = LANES.map((lane) => {
    const rows = tasks.filter((task) => task.taskStatus === lane).map((task) => cells(task, board, task.epicId ?? ''));
    return rows.length > 0 && `${heading(LANE_NAMES[lane], rows.length)}\n${columns(rows)}`;
  });
  const empty = board.tasks.size > 0 ? 'No task matches.' : 'No tasks yet. Add one with `agboard add "A title"`.';
  return sections(sections(...lanes) || empty, problemFooter(board.problems));
}

export function searchList(hits: SearchHit[], board: Board): string {
  const rows = taskTable(
    hits.map(({ task }) => task),
    board,
  ).split('\n');
  const lines = hits.map(
    ({ task, match }, index) =>
      `${rows[index]}${match === task.title ? '' : `\n     ${paint('dim', safeLine(match))}`}`,
  );
  return sections(lines.join('\n') || 'No task matches.', problemFooter(board.problems));
}

export function progressText(table: ProgressTable, board: Board): string {
  const group = (title: string, rows: ProgressRow[] = []): string | false =>
    rows.length > 0 &&
    `${heading(title, rows.length)}\n${taskTable(
      rows.flatMap(({ id }) => board.tasks.get(id) ?? []),
      board,
    )}`;
  const questions = (table.pending ?? [])
    .map(({ id, question }) => `\n     ${id}: ${safeLine(question ?? '')}`)
    .join('');
  const open = sections(
    ...table.epics.map(({ id, name, tasks }) => group(name === id ? id : `${id} ${name}`, tasks)),
    group('No epic', table.unassigned),
  );
  return sections(
    open || 'Nothing to work on.',
    questions && group('Waiting for an answer', table.pending) + questions,
    group('Finished lately', table.done),
    problemFooter(board.problems),
  );
}
