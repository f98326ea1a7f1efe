import type { Entry } from '../../outline/entries.ts';
import { withoutBold } from '../../outline/marks.ts';

export const NUMBER = '\\d{1,5}[a-z]?(?:\\.\\d{1,4}[a-z]?){0,4}';

/** `1. Title`, `1.1 Title` or `Task 1: Title`, but not `404 page`. A sign or a strike may come first. */
const NUMBERED = new RegExp(
  `^(~~|[✅✔✓]\\ufe0f? ?)?(?:Task (${NUMBER})(?:\\\\?[.:：)]| [-–—])?|(${NUMBER})(?:\\\\?[.:：)]|(?<=\\.\\w+)))\\s+(?=\\S)`,
  'u',
);

/** The number in its text, or else its number in an ordered list. */
export function numberOf({ text, number }: Entry): string | undefined {
  const [, , named, bare] = NUMBERED.exec(withoutBold(text)) ?? [];
  return named ?? bare ?? number;
}

export function withoutNumber({ text }: Entry): string {
  return withoutBold(text).replace(NUMBERED, (_, lead?: string) => (lead === '~~' ? lead : ''));
}
