// A person's comments on the lines of a task's work.
import { shorten } from '../../text/length.ts';
import { withCommas } from '../../text/numbers.ts';
import { BoardError } from '../errors.ts';

/** `from` and `to` count the lines of the work, or with `isRemoved` those of the file as it was before. */
export type LinePlace = { path: string; from: number; to: number; isRemoved: boolean };
export type LineComment = LinePlace & { quote: string[]; text: string };

/** A comment that has not been sent. `version` is the work's when it was written. */
export type DraftComment = LineComment & { id: string; version: string };

/** What this machine remembers of reviewing one task. */
export type ReviewNotes = {
  comments: DraftComment[];
  /** The files marked as read, each with the hash that it had then. */
  read: Array<[path: string, hash: string]>;
  /** The work as it was last sent back. `preparedAt` tells it from other work on the task, after a discard. */
  last?: { base: string; tree: string; preparedAt: number | undefined; comments: LineComment[] } | undefined;
};

const QUOTED_LINES = 12;
const QUOTED_LENGTH = 200;
/** With its quote and its place, a comment must fit in one entry of the history. */
export const COMMENT_LENGTH = 6000;
export const COMMENT_TOO_LONG = `A comment has at most ${withCommas(COMMENT_LENGTH)} characters.`;

export const quotedLine = (line: string): string => shorten(line.replace(/\r$/, ''), QUOTED_LENGTH);

/** Of a long range, its start and its last line. */
export function quoteOf(lines: string[]): string[] {
  const kept = lines.length > QUOTED_LINES ? [...lines.slice(0, QUOTED_LINES - 2), '…', ...lines.slice(-1)] : lines;
  return kept.map(quotedLine);
}

export function describePlace({ path, from, to, isRemoved }: LinePlace): string {
  return `${path}:${from}${to > from ? `-${to}` : ''}${isRemoved ? ' (removed)' : ''}`;
}

/** As the agent reads it in the task's history. */
export function describeComment(comment: LineComment): string {
  const quote = comment.quote.map((line) => `> ${line}`.trimEnd());
  return [`${describePlace(comment)}: ${comment.text.trim()}`, ...quote].join('\n');
}

/** The condition for a send-back that has comments and no reason of its own. */
export function reasonFor(comments: LinePlace[]): string {
  const places = shorten([...new Set(comments.map(describePlace))].join(', '), 300);
  return `See the review ${comments.length === 1 ? 'comment' : 'comments'} on ${places}`;
}

/** Reads `PATH:LINE:TEXT`, where LINE may be a range. The path and the text may hold colons too. */
export function parseComment(typed: string): LineComment {
  const [, path = '', first, last = first, text = ''] = /^(.+?):(\d{1,9})(?:-(\d{1,9}))?:(.*)$/s.exec(typed) ?? [];
  const [from, to] = [Number(first), Number(last)];
  if (from >= 1 && to >= from && text.trim()) return { path, from, to, isRemoved: false, quote: [], text: text.trim() };
  const reason =
    'Write PATH:LINE:TEXT, as in "source/cart.ts:12:Round first". Lines count from 1, and 12-15 is a range.';
  throw new BoardError('invalid_argument', `"${shorten(typed, 80)}" is not a comment on a line.`, reason);
}
