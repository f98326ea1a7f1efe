// Which added line replaces which removed one. That aligns the two sides, and finds the changed words.
import type { DiffLine } from './types.ts';

/** How far ahead a line's replacement is looked for. */
const REACH = 12;
const ALIKE = 0.6;
const COMPARED_LENGTH = 200;
/** A longer run is a rewrite, in which looking for likenesses costs time and finds little. */
const MAX_RUN = 200;

const wordsOf = ({ text }: DiffLine): string[] => text.slice(0, COMPARED_LENGTH).match(/\w+|\S/g) ?? [];

/** The share of words and signs that two lines have in common. Rough, but quick enough for every line of a diff. */
function likeness(left: Set<string>, right: Set<string>): number {
  let shared = 0;
  for (const word of left) if (right.has(word)) shared++;
  return (2 * shared) / Math.max(1, left.size + right.size);
}

function pairInOrder(removed: DiffLine[], added: DiffLine[]): void {
  for (const [index, line] of removed.entries()) {
    line.partner = added[index];
    if (line.partner) line.partner.partner = line;
  }
}

/** Lines that are alike are paired first, and those between them in order. */
function pairRun(removed: DiffLine[], added: DiffLine[]): void {
  let [nextRemoved, nextAdded] = [0, 0];
  const isSearched = removed.length !== added.length && removed.length <= MAX_RUN && added.length <= MAX_RUN;
  const addedWords = isSearched ? added.map((line) => new Set(wordsOf(line))) : [];
  for (const [index, line] of isSearched ? removed.entries() : []) {
    const words = new Set(wordsOf(line));
    const scores = addedWords.slice(nextAdded, nextAdded + REACH).map((each) => likeness(words, each));
    const best = Math.max(...scores);
    if (best < ALIKE) continue;
    const match = nextAdded + scores.indexOf(best);
    pairInOrder(removed.slice(nextRemoved, index), added.slice(nextAdded, match));
    pairInOrder([line], added.slice(match, match + 1));
    [nextRemoved, nextAdded] = [index + 1, match + 1];
  }
  pairInOrder(removed.slice(nextRemoved), added.slice(nextAdded));
}

export function pairLines(lines: DiffLine[]): void {
  for (let at = 0; at < lines.length; ) {
    const start = at;
    while (lines[at]?.sign === '-') at++;
    const middle = at;
    while (lines[at]?.sign === '+') at++;
    if (at === start) at++;
    else if (middle > start && at > middle) pairRun(lines.slice(start, middle), lines.slice(middle, at));
  }
}

export type Sides = [before: DiffLine | undefined, after: DiffLine] | [before: DiffLine, after: undefined];

export function sideBySide(lines: DiffLine[]): Sides[] {
  const rows: Sides[] = [];
  let waiting: DiffLine[] = [];
  let next = 0;
  // Removed lines wait for the added ones. Those without a partner go out before the next pair.
  const flushUpTo = (partner?: DiffLine): void => {
    for (let line = waiting[next]; line && line !== partner; line = waiting[++next]) rows.push([line, undefined]);
    if (partner) next++;
    else [waiting, next] = [[], 0];
  };
  for (const line of lines) {
    if (line.sign === '-') {
      waiting.push(line);
    } else if (line.sign === ' ') {
      flushUpTo();
      rows.push([line, line]);
    } else {
      if (line.partner) flushUpTo(line.partner);
      rows.push([line.partner, line]);
    }
  }
  flushUpTo();
  return rows;
}
