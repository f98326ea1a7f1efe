import { isOnTerminal } from '../../cli/output.ts';
import type { Board } from '../../model/board.ts';
import { blockedBy } from '../../model/readiness.ts';
import { pendingTasks } from '../../model/reports/progress.ts';
import type { ProgressRow, ProgressTable } from '../../model/schemas/views.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { LANE_NAMES, LANES } from '../../model/task.ts';
import { hasLocalFacts, type Local, NOTHING_LOCAL, stageOf } from '../../model/work/stage.ts';
import type { SearchHit } from '../../operations/reading/search.ts';
import { safeLine } from '../../text/escape.ts';
import { type Measure, measureFor } from '../../text/measure.ts';
import { plural } from '../../text/numbers.ts';
import { problemFooter, statusWords } from './status.ts';
import { columns, GAP, PAINT_CODE, paint, sections, unpainted, WIDEST } from './style.ts';

const NARROWEST_TITLE = 16;

/** Keeps every colour code, also those after the cut, so that no colour runs on into the next cell. */
function cut(text: string, limit: number, { takeWidth }: Measure): string {
  let left = takeWidth(unpainted(text), limit - 1).length;
  const parts = text.split(PAINT_CODE).map((part, index) => {
    if (index % 2 === 1) return part;
    const kept = left < 0 ? '' : part.length > left ? `${part.slice(0, left)}…` : part;
    left -= part.length;
    return kept;
  });
  return parts.join('');
}

/** Cuts the title and the status of rows `[id, group, title, status]`, so that each takes one line of that width. */
export async function fitRows(rows: string[][], width: number): Promise<string[][]> {
  const measure = await measureFor(rows.flat().map(unpainted));
  const widths = rows.map((row) => row.map((text) => measure.widthOf(unpainted(text))));
  const widest = (index: number): number => widths.reduce((most, row) => Math.max(most, row[index] ?? 0), 0);
  const lead = [widest(0), widest(1)].reduce((sum, each) => sum + (each && each + GAP), 0);
  const room = width - lead - GAP;
  const statusShare = Math.min(widest(3), Math.floor(room * 0.4));
  const title = Math.min(widest(2), Math.max(WIDEST, room - widest(3)), Math.max(NARROWEST_TITLE, room - statusShare));
  const limits = [width, width, title, Math.max(1, room - title)];
  return rows.map((row, line) =>
    row.map((text, index) => {
      const limit = limits[index] ?? width;
      return (widths[line]?.[index] ?? 0) <= limit ? text : cut(text, limit, measure);
    }),
  );
}

function wrapWords(text: string, { takeWidth }: Measure): string[] {
  const lines: string[] = [];
  for (let rest = text; rest; ) {
    const fits = takeWidth(rest, WIDEST);
    const space = fits === rest ? -1 : rest.lastIndexOf(' ', fits.length);
    const end = space > 0 ? space : fits.length;
    lines.push(rest.slice(0, end));
    rest = rest.slice(end).trimStart();
  }
  return lines;
}

/** Loses no word: a title that would push its status out of line goes on in more rows. Gives the rows of each. */
async function wrapRows(rows: string[][]): Promise<string[][][]> {
  const measure = await measureFor(rows.map(([, , title = '']) => title));
  return rows.map((row) => {
    const [id = '', group = '', title = '', status] = row;
    if (!status || measure.widthOf(title) <= WIDEST) return [row];
    const [first = '', ...rest] = wrapWords(title, measure);
    return [[id, group, first, status], ...rest.map((line) => ['', '', line])];
  });
}

type Known = { board: Board; local: Local };

/** A board that has met no agent loads none of the code for their work. */
async function withLocal(board: Board): Promise<Known> {
  const hasWork = [...board.open.values()].some(hasLocalFacts);
  return {
    board,
    local: hasWork ? (await import('../../operations/team/local.ts')).readLocalWork(board) : NOTHING_LOCAL,
  };
}

function cells(task: TaskSummary, { board, local }: Known, second: string): string[] {
  const labels = task.labels.map((label) => paint('dim', `+${safeLine(label)}`));
  const status = statusWords(task, stageOf(task, board, local), blockedBy(task, board)).join(' · ');
  return [
    String(task.id).padStart(3),
    paint('cyan', second),
    safeLine(task.title),
    [status, ...labels].filter(Boolean).join(' '),
  ];
}

type Row = { cells: string[]; note?: string | null | undefined };

/** The text of each row. A terminal gets one line of its width, and a pipe gets every word. */
async function fitted(rows: string[][]): Promise<string[]> {
  const width = isOnTerminal() ? process.stdout.columns : 0;
  if (width) return (await columns(await fitRows(rows, width), '', width)).split('\n');
  const wrapped = await wrapRows(rows);
  const lines = (await columns(wrapped.flat())).split('\n').values();
  return wrapped.map((each) => each.map(() => lines.next().value).join('\n'));
}

/** Each row, with its note on a line below. */
async function aligned(rows: Row[]): Promise<string[]> {
  const lines = await fitted(rows.map((row) => row.cells));
  return rows.map(({ note }, index) => `${lines[index]}${note ? `\n     ${paint('dim', safeLine(note))}` : ''}`);
}

/** Rows under their headings, aligned across all the groups. An empty group is left out. */
async function grouped(groups: Array<[title: string, rows: Row[]]>): Promise<string> {
  const lines = await aligned(groups.flatMap(([, rows]) => rows));
  return sections(
    ...groups.map(([title, { length }]) => {
      const heading = `${paint('bold', safeLine(title))} ${paint('dim', `(${length})`)}`;
      return length > 0 && [heading, ...lines.splice(0, length)].join('\n');
    }),
  );
}

/** With the task's lane, for lists that are grouped by something else. */
const laneCells = (task: TaskSummary, known: Known): string[] => cells(task, known, LANE_NAMES[task.taskStatus]);

export async function taskTable(tasks: TaskSummary[], board: Board): Promise<string> {
  const known = await withLocal(board);
  return (await fitted(tasks.map((task) => laneCells(task, known)))).join('\n');
}

export async function laneLists(tasks: TaskSummary[], board: Board): Promise<string> {
  const known = await withLocal(board);
  const lanes = await grouped(
    LANES.map((lane) => [
      LANE_NAMES[lane],
      tasks
        .filter((task) => task.taskStatus === lane)
        .map((task) => ({ cells: cells(task, known, task.epicId ?? '') })),
    ]),
  );
  const whyEmpty = (): string =>
    board.tasks.size > 0 ? 'No task matches.' : 'No tasks yet. Add one with `agboard add "A title"`.';
  return sections(lanes || whyEmpty(), problemFooter(board.problems));
}

export async function searchList(hits: SearchHit[], board: Board): Promise<string> {
  const known = await withLocal(board);
  const rows = hits.map(({ task, match }) => ({
    cells: laneCells(task, known),
    note: match === task.title ? null : match,
  }));
  return sections((await aligned(rows)).join('\n') || 'No task matches.', problemFooter(board.problems));
}

export async function progressText(table: ProgressTable, board: Board): Promise<string> {
  const known = await withLocal(board);
  const group = (title: string, rows: ProgressRow[] = []): [string, Row[]] => [
    title,
    rows
      .flatMap(({ id }) => board.open.get(id) ?? board.tasks.get(id) ?? [])
      .map((task) => ({ cells: laneCells(task, known), note: task.question })),
  ];
  const groups = await grouped([
    ...table.epics.map(({ id, name, tasks }) => group(name === id ? id : `${id} ${name}`, tasks)),
    group('No epic', table.unassigned),
    group('Waiting for an answer', table.pending),
    group('Finished lately', table.done),
  ]);
  const isIdle = table.epics.length === 0 && table.unassigned.length === 0;
  const unlisted = table.pending ? [] : pendingTasks(board);
  return sections(
    isIdle && 'Nothing to work on.',
    groups,
    unlisted.length > 0 && `Waiting for an answer: ${plural(unlisted.length, 'task')}. See --include-pending.`,
    problemFooter(board.problems),
  );
}
