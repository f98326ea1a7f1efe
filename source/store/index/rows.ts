// The index keeps one line of text for each file, and parses a line only when somebody needs it.

import type { Fault } from '../../format/frontmatter/fault.ts';
import type { BoardSettings, EpicSummary, Problem } from '../../model/board.ts';
import { hasMessages, isOpen, summarize, type TaskSummary } from '../../model/summary.ts';
import { TASK_DEFAULTS } from '../../model/task.ts';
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

/** The rows that are saved in bulk. */
export type Base = { inventory: Inventory; rows: string[]; checksum: number };

/** The costly parts are functions, worked out on their first call. */
export type Index = Inventory & {
  version: () => string;
  /** The latest saved versions, each followed by the IDs of the tasks that changed next. Other changes empty it. */
  trail: Array<string | number>;
  base: () => Base | undefined;
  /** By position. A missing file's row is empty. Undefined if the saved ones are damaged. */
  rows: () => string[] | undefined;
  /** The rows that are parsed so far. */
  digests: Array<Digest | undefined>;
  referenceProblems: () => Problem[];
};

export const HASH_LENGTH = 32;
/** The character after the hash tells, without parsing, whether a command needs the row. */
const IN_USE = '+';
const FAULTY = '!';
const AT_REST = '-';
const AT_REST_WITH_MESSAGES = '=';

/** One byte a character, so that thousands of rows turn into text at the speed of a copy. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(/[\u0080-\uffff]/g, unicodeEscape);
}

function kindOf({ task, faults }: Digest): string {
  if (faults) return FAULTY;
  if (!task || isOpen(task) || task.branch) return IN_USE;
  return hasMessages(task) ? AT_REST_WITH_MESSAGES : AT_REST;
}

/** A row leaves out the keys that it shares with this, which halves the index. Its empty lists are shared, so frozen. */
const blankTask = once((): TaskSummary => {
  const blank = summarize({ ...TASK_DEFAULTS, id: 0, body: '', acceptanceError: false });
  for (const value of Object.values(blank)) Object.freeze(value);
  return blank;
});

function withoutBlanks(task: TaskSummary): Record<string, unknown> {
  const blank: Record<string, unknown> = blankTask();
  const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;
  const short: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(task)) {
    if (value !== blank[key] && !(isEmptyList(value) && isEmptyList(blank[key]))) short[key] = value;
  }
  return short;
}

function parseRow(row: string): Digest {
  const digest: Digest = JSON.parse(row.slice(HASH_LENGTH + 1));
  if (digest.task) digest.task = { ...blankTask(), ...digest.task };
  return digest;
}

export function formatRow(hash: string, digest: Digest): string {
  const short = digest.task ? { ...digest, task: withoutBlanks(digest.task) } : digest;
  return `${hash}${kindOf(digest)}${asciiJson(short)}`;
}

export const hashOfRow = (row: string): string => row.slice(0, HASH_LENGTH);

/** A sound task that is Done or archived, with no branch. Most of a board is, and most commands never look at those. */
export const isAtRest = (row: string): boolean =>
  row[HASH_LENGTH] === AT_REST || row[HASH_LENGTH] === AT_REST_WITH_MESSAGES;

export const isFaulty = (row: string): boolean => row[HASH_LENGTH] === FAULTY;

export const mayHaveMessages = (row: string): boolean => row[HASH_LENGTH] !== AT_REST;

export function digestAt(index: Index, position: number): Digest | undefined {
  const row = index.rows()?.[position];
  if (row) index.digests[position] ??= parseRow(row);
  return index.digests[position];
}

export function once<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}
