// The index keeps one line of text for each file, and parses a line only when somebody needs it.

import type { Fault } from '../../format/frontmatter/fault.ts';
import type { BoardSettings, Problem } from '../../model/board.ts';
import type { EpicSummary } from '../../model/epic.ts';
import { isOpen, type TaskSummary } from '../../model/summary.ts';
import { unicodeEscape } from '../../text/escape.ts';
import type { Inventory } from './inventory.ts';

/** All that a list needs of one file. With none of `task`, `epic` and `settings`, the file is unreadable. */
export type Digest = {
  task?: TaskSummary;
  epic?: EpicSummary;
  settings?: BoardSettings;
  faults?: Fault[];
  /** Where `epicId` and `dependsOn` stand, for problems that only the whole board shows. */
  lines?: [number, number];
};

/** The costly parts are functions, worked out on their first call. */
export type Index = Inventory & {
  version: () => string;
  /** By position. A missing file's row is empty. Undefined if the saved ones are damaged. */
  rows: () => string[] | undefined;
  /** The rows that are parsed so far. */
  digests: Array<Digest | undefined>;
  referenceProblems: () => Problem[];
};

export const HASH_LENGTH = 32;
const AT_REST = '-';

/** One byte a character, so that thousands of rows turn into text at the speed of a copy. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, unicodeEscape);
}

export function formatRow(hash: string, digest: Digest): string {
  const isAtRest = digest.task && !digest.faults && !isOpen(digest.task) && !digest.task.branch;
  return `${hash}${isAtRest ? AT_REST : '+'}${asciiJson(digest)}`;
}

export const hashOfRow = (row: string): string => row.slice(0, HASH_LENGTH);

/** A sound task that is Done or archived, with no branch. Most of a board is, and most commands never look at those. */
export const isAtRest = (row: string): boolean => row[HASH_LENGTH] === AT_REST;

export function digestAt(index: Index, position: number): Digest | undefined {
  const row = index.rows()?.[position];
  if (row) index.digests[position] ??= JSON.parse(row.slice(HASH_LENGTH + 1));
  return index.digests[position];
}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
