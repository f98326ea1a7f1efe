// Items and headings that begin with a number, such as `1.1` or `Task 2:`.
import { BOLD_LEVEL, type Entry } from './entries.ts';
import { type Carved, carve, type Item } from './items.ts';
import { withoutBold } from './marks.ts';

export const NUMBER = '\\d{1,5}[a-z]?(?:\\.\\d{1,4}[a-z]?){0,4}';

/** `1. Title`, `1.1 Title`, `Task 1: Title` or `Task B2: Title`, but not `404 page`. A sign or a strike may come first. */
const NUMBERED = new RegExp(
  `^(~~|(?:✓|\\p{Extended_Pictographic})\\ufe0f? ?)?(?:task #?([a-z]?${NUMBER}|[a-z](?=[:：]))(?:\\\\?[.:：)]| ?[-–—])?|(${NUMBER})(?:\\\\?[.:：)]|(?<=\\.\\w+)))(?:\\s+|(?<=：)|(?<=task [^:]+:)|$)`,
  'iu',
);

/** The number in its text, or else its number in an ordered list. */
export function numberOf({ text, number }: Entry): string | undefined {
  const [, , named, bare] = NUMBERED.exec(withoutBold(text)) ?? [];
  return named ?? bare ?? number;
}

/** A heading that is only `Task 1` stays so. */
export function withoutNumber({ text }: Entry): string {
  const plain = withoutBold(text);
  return plain.replace(NUMBERED, (_, lead?: string) => (lead === '~~' ? lead : '')) || plain;
}

export function isUnder(child: string | undefined, parent: string | undefined): boolean {
  return Boolean(child?.startsWith(`${parent}.`));
}

export function isTaskHeading(entry: Entry): boolean {
  return entry.kind === 'heading' && /^\W*task\b/i.test(entry.text) && numberOf(entry) !== undefined;
}

/** A bold line has no depth, so one that is a task ends where the next task begins. */
export function leavesRoom(enclosing: Item | undefined): boolean {
  return !enclosing || enclosing.entry.level === BOLD_LEVEL;
}

/** Of `## Task 1` and `### Task 1.1`, the inner ones are the tasks. `#### Task 1 notes` is part of task 1. */
export function carveHeadings(entries: Entry[], headings: Entry[]): Carved {
  const innermost = new Set(
    headings.filter((each, index) => !isUnder(numberOf(headings[index + 1] ?? each), numberOf(each))),
  );
  const isTask = (entry: Entry, enclosing: Item | undefined): boolean =>
    innermost.has(entry) && (!enclosing || numberOf(enclosing.entry) !== numberOf(entry));
  return carve(entries, { isTask, runsOn: false });
}
