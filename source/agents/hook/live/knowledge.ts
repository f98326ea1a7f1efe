// What a conversation knows of the board, in the form that is kept between calls.
import { crc32 } from 'node:zlib';
import type { ProgressEpic, ProgressRow, ProgressTable } from '../../../model/reports/progress.ts';
import type { StoredBoard } from '../../../operations/reading/lists.ts';

export type Row = ProgressRow & { epicId: string | null };
type EpicHeading = Omit<ProgressEpic, 'tasks'>;
/** For each task, the marks of its answers and comments. */
type Heard = Record<number, number[]>;

export type Knowledge = {
  projectId: string;
  /** In the table's order. */
  rows: Array<[id: number, checksum: number]>;
  /** Checksums of the epics' headings and of the problems. */
  others: number[];
  doing: number[];
  heard: Heard;
};

export const checksum = (value: unknown): number => crc32(JSON.stringify(value));

/** Not a spread, which on Node 20 would give each of thousands of rows a hidden class of its own. */
const inEpic = (row: ProgressRow, epicId: string | null): Row => Object.assign({}, row, { epicId });

export function rowsOf(table: ProgressTable): Row[] {
  return [
    ...table.epics.flatMap((epic) => epic.tasks.map((row) => inEpic(row, epic.id))),
    ...table.unassigned.map((row) => inEpic(row, null)),
    ...(table.pending ?? []),
  ];
}

export function headingsOf(table: ProgressTable): EpicHeading[] {
  return table.epics.map(({ tasks: _tasks, ...heading }) => heading);
}

export function knowledgeOf(board: StoredBoard, table: ProgressTable, earlier: Knowledge | undefined): Knowledge {
  // What is away for a while, in a broken file or during a rebase, must not come back as news.
  const heard: Heard = { ...earlier?.heard };
  for (const { id, answerMarks, commentMarks } of board.tasksWithMessages())
    heard[id] = [...new Set([...(heard[id] ?? []), ...answerMarks, ...commentMarks])];
  const doing = [...board.open.values()].filter((task) => task.taskStatus === 'doing' && !task.isSample);
  return {
    projectId: board.settings.id,
    rows: rowsOf(table).map((row) => [row.id, checksum(row)]),
    others: [...headingsOf(table), ...board.problems].map(checksum),
    doing: doing.map(({ id }) => id),
    heard,
  };
}

/** Goes into the saved checksum. Raise it when `Knowledge` changes, so that what an older release saved is ignored. */
const LAYOUT = 1;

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
