// What a conversation knows of the board, in the form that is kept between calls.

import { crc32 } from 'node:zlib';
import { textMarksOf } from '../../../model/board.ts';
import { groupByEpic } from '../../../model/order.ts';
import type { ProgressEpic, ProgressRow, ProgressTable } from '../../../model/schemas/views.ts';
import type { TextMarks } from '../../../model/summary.ts';
import type { StoredBoard } from '../../../operations/reading/lists.ts';

export type Row = ProgressRow & { epicId: string | null };
type EpicHeading = Omit<ProgressEpic, 'tasks'>;
/** For each task, the marks of its answers and comments. */
type Heard = Record<number, number[]>;

/** A row's checksum, with what decides its place in the table and when it must be looked at again. */
type KnownRow = [id: number, checksum: number, epicId: string | null, isPending: 0 | 1, ...dependsOn: number[]];

export type Knowledge = {
  projectId: string;
  /** A checksum of all else that shapes the rows: the board's folder and the hook's flags. */
  shape: number;
  /** In the table's order. */
  rows: KnownRow[];
  /** The checksum of each heading, by its epic. */
  epics: Record<string, number>;
  problems: number[];
  doing: number[];
  heard: Heard;
  /** For each task in Doing. */
  texts: Record<number, TextMarks | undefined>;
};

export const checksum = (value: unknown): number => crc32(JSON.stringify(value));

/** Not a spread, which on Node 20 would give each of thousands of rows a hidden class of its own. */
const inEpic = (row: ProgressRow, epicId: string | null): Row => Object.assign({}, row, { epicId });

/** Of a board with only some tasks, the rows of those. Their dependencies are there only to be looked up. */
export function rowsOf(table: ProgressTable, { only }: StoredBoard): Row[] {
  const rows = [
    ...table.epics.flatMap((epic) => epic.tasks.map((row) => inEpic(row, epic.id))),
    ...table.unassigned.map((row) => inEpic(row, null)),
    ...(table.pending ?? []),
  ];
  return only ? rows.filter(({ id }) => only.has(id)) : rows;
}

export function headingsOf(table: ProgressTable): EpicHeading[] {
  return table.epics.map(({ tasks: _tasks, ...heading }) => heading);
}

/** A task's row says what blocks it, so it may change with any of these. */
export function dependentsOf({ rows }: Knowledge, ids: Set<number>): number[] {
  const dependents: number[] = [];
  for (const row of rows)
    for (let at = 4; at < row.length; at++) if (ids.has(row[at] as number)) dependents.push(row[0]);
  return dependents;
}

function inTableOrder(board: StoredBoard, rows: KnownRow[]): KnownRow[] {
  const byId = rows.sort((left, right) => left[0] - right[0]);
  const listed = byId.filter((row) => !row[3]).map((row) => ({ id: row[0], epicId: row[2], row }));
  return [...groupByEpic(board, listed).values()]
    .flat()
    .map(({ row }) => row)
    .concat(byId.filter((row) => row[3]));
}

/** `earlier` with the rows of the tasks in `only` replaced. Most changes move no row, and then none is sorted. */
function updatedRows(
  board: StoredBoard,
  only: ReadonlySet<number>,
  earlier: KnownRow[],
  fresh: KnownRow[],
): KnownRow[] {
  const unplaced = new Map(fresh.map((row) => [row[0], row]));
  const rows: KnownRow[] = [];
  for (const old of earlier) {
    const row = only.has(old[0]) ? unplaced.get(old[0]) : old;
    if (!row || row[2] !== old[2] || row[3] !== old[3]) continue;
    if (row !== old) unplaced.delete(row[0]);
    rows.push(row);
  }
  return unplaced.size > 0 ? inTableOrder(board, rows.concat([...unplaced.values()])) : rows;
}

/** What `board` leaves out is kept from `earlier`. */
export function knowledgeOf(
  board: StoredBoard,
  table: ProgressTable,
  earlier: Knowledge | undefined,
  shape: number,
): Knowledge {
  // What is away for a while, in a broken file or during a rebase, must not come back as news.
  const heard: Heard = { ...earlier?.heard };
  for (const { id, answerMarks, commentMarks } of board.tasksWithMessages())
    heard[id] = [...new Set([...(heard[id] ?? []), ...answerMarks, ...commentMarks])];
  const doing = [...board.open.values()].filter((task) => task.taskStatus === 'doing' && !task.isSample);
  const now: Knowledge = {
    projectId: board.settings.id,
    shape,
    rows: rowsOf(table, board).map((row) => [
      row.id,
      checksum(row),
      row.epicId,
      row.agentStatus === 'pending' ? 1 : 0,
      ...(board.open.get(row.id)?.dependsOn ?? []),
    ]),
    epics: Object.fromEntries(headingsOf(table).map((heading) => [heading.id, checksum(heading)])),
    problems: board.problems.map(checksum),
    doing: doing.map(({ id }) => id),
    heard,
    texts: {},
  };
  // A plan may change while its task does not, so the tasks that `board` leaves out are looked up too.
  for (const id of new Set([...now.doing, ...(earlier?.doing ?? [])])) {
    const task = board.taskOf(id);
    if (task?.taskStatus === 'doing') now.texts[id] = textMarksOf(board, task) ?? earlier?.texts[id];
  }
  const { only } = board;
  if (!only || !earlier) return now;
  now.rows = updatedRows(board, only, earlier.rows, now.rows);
  now.doing = [...new Set([...earlier.doing.filter((id) => !only.has(id)), ...now.doing])].sort((a, b) => a - b);
  const hasRows = ([epicId]: [string, number]): boolean => now.rows.some((row) => row[2] === epicId && !row[3]);
  now.epics = Object.fromEntries(Object.entries({ ...earlier.epics, ...now.epics }).filter(hasRows));
  return now;
}

/** Goes into the saved checksum. Raise it when `Knowledge` changes, so that what an older release saved is ignored. */
const LAYOUT = 3;

/** With an empty `version`, the next call looks at the board even if it has not changed. */
export function formatKnowledge(version: string, knowledge: Knowledge): string {
  const json = JSON.stringify(knowledge);
  return `${version}\n${crc32(json, LAYOUT)}\n${json}`;
}

/** A damaged file is ignored, so the conversation gets the whole table again. */
export function parseKnowledge(text: string | undefined): Knowledge | undefined {
  const [, sum, json] = text?.split('\n') ?? [];
  return json && Number(sum) === crc32(json, LAYOUT) ? JSON.parse(json) : undefined;
}
