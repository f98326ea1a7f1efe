// What a conversation knows of the board, in the form that is kept between calls.
import { crc32 } from 'node:zlib';
import type { Board } from '../../../model/board.ts';
import type { ProgressEpic, ProgressRow, ProgressTable } from '../../../model/progress.ts';

export type Row = ProgressRow & { epicId: string | null };
type EpicHeading = Omit<ProgressEpic, 'tasks'>;
export type Heard = Record<number, [answers: number, comments: number]>;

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

export function rowsOf(table: ProgressTable): Row[] {
  return [
    ...table.epics.flatMap((epic) => epic.tasks.map((row) => ({ ...row, epicId: epic.id }))),
    ...table.unassigned.map((row) => ({ ...row, epicId: null })),
    ...(table.pending ?? []),
  ];
}

export function headingsOf(table: ProgressTable): EpicHeading[] {
  return table.epics.map(({ tasks: _tasks, ...heading }) => heading);
}

export function knowledgeOf(board: Board, table: ProgressTable, earlier: Knowledge | undefined): Knowledge {
  const heard: Heard = {};
  const doing: number[] = [];
  for (const { id, answerCount, commentCount, taskStatus, archivedAt, isSample } of board.tasks.values()) {
    if (answerCount + commentCount > 0) heard[id] = [answerCount, commentCount];
    if (taskStatus === 'doing' && !archivedAt && !isSample) doing.push(id);
  }
  // A file that is broken for a while must not come back with all its old comments as news.
  for (const id of board.unreadable.keys()) if (earlier?.heard[id]) heard[id] = earlier.heard[id];
  return {
    projectId: board.settings.id,
    rows: rowsOf(table).map((row) => [row.id, checksum(row)]),
    others: [...headingsOf(table), ...board.problems].map(checksum),
    doing,
    heard,
  };
}

/** With an empty `version`, the next call looks at the board even if it has not changed. */
export function formatKnowledge(version: string, knowledge: Knowledge): string {
  return `${version}\n${checksum(knowledge)}\n${JSON.stringify(knowledge)}`;
}

/** A damaged file is ignored, so the conversation gets the whole table again. */
export function parseKnowledge(text: string | undefined): Knowledge | undefined {
  const [, sum, json] = text?.split('\n') ?? [];
  return json && Number(sum) === crc32(json) ? JSON.parse(json) : undefined;
}
