import { diffArrays } from 'diff';
import type { DiffLine, Mark } from './types.ts';

const TOKEN =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]\p{M}*|(?:(?![\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}])[\p{L}\p{N}\p{M}_])+|\s+|./gsu;
const MAX_EDITS = 60;
/** With less than this in common the line is simply new, and marks would be noise. */
const MIN_KEPT = 0.35;

/** The words of a line that its partner lacks. */
export function changedWords(line: DiffLine): Mark[] {
  const { partner, sign } = line;
  if (!partner) return [];
  const [before, after] = (sign === '+' ? [partner, line] : [line, partner]).map(({ text }) => text.match(TOKEN) ?? []);
  const changes = diffArrays<string>(before ?? [], after ?? [], { maxEditLength: MAX_EDITS }) ?? [];
  const style = { tint: sign === '+' ? 'addedWord' : 'removedWord' } as const;
  const marks: Mark[] = [];
  let [at, kept] = [0, 0];
  for (const { added, removed, value } of changes) {
    if (sign === '+' ? removed : added) continue;
    const text = value.join('');
    const last = marks.at(-1);
    if (!added && !removed) kept += text.trim().length;
    else if (last && line.text.slice(last.to, at).trim() === '') last.to = at + text.length;
    else marks.push({ from: at, to: at + text.length, style });
    at += text.length;
  }
  return kept >= MIN_KEPT * Math.max(line.text.trim().length, partner.text.trim().length) ? marks : [];
}
