// biome-ignore-all lint/suspicious/noControlCharactersInRegex: showing them is the point
// A line of code as rows on the screen: styled, wrapped and with nothing hidden.

import { codePointName, spellOutInvisible } from '../../text/invisible.ts';
import { graphemes, widthOf } from '../../text/width.ts';
import { gap, type Line, type Span, type Style, span } from '../text/line.ts';
import type { Mark } from './types.ts';

const TAB_WIDTH = 4;
/** What would steer a terminal, reorder the text or take no room. Joiners are left, since emoji and scripts need them. */
const HIDDEN =
  /[\x00-\x08\x0a-\x1f\x7f-\x9f\u00ad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/u;
const SPECIAL = new RegExp(`(\\t|${HIDDEN.source})`, 'u');

/** Leaving aside a carriage return at the end and a byte order mark at the start, which are only habits of editors. */
export const hasHidden = (text: string): boolean => HIDDEN.test(text) && HIDDEN.test(text.replace(/^\ufeff|\r$/g, ''));

function spelledOut(character: string): string {
  const code = character.codePointAt(0) ?? 0;
  if (code < 32) return `^${String.fromCharCode(code + 64)}`;
  return codePointName(character);
}

/** The text in runs of one style. */
function runsOf(text: string, base: Style, marks: Mark[]): Span[] {
  const inside = marks.filter(({ from }) => from < text.length);
  const edges = [...new Set([0, text.length, ...inside.flatMap(({ from, to }) => [from, Math.min(to, text.length)])])];
  edges.sort((left, right) => left - right);
  return edges.slice(1).map((end, index) => {
    const start = edges[index] ?? 0;
    const styles = inside.filter(({ from, to }) => from <= start && to >= end).map(({ style }) => style);
    return Object.assign({ text: text.slice(start, end) }, base, ...styles);
  });
}

/** Short words stay whole. Anything else may break between any two graphemes. */
function unbreakable(text: string, width: number): string[] {
  const units: string[] = [];
  let isInWord = false;
  for (const grapheme of graphemes(text)) {
    const isLetter = /^\w$/.test(grapheme);
    units.push(isLetter && isInWord ? `${units.pop()}${grapheme}` : grapheme);
    isInWord = isLetter;
  }
  return units.flatMap((unit) => (unit.length > width / 3 && /^\w+$/.test(unit) ? [...unit] : unit));
}

/** Unlike prose, code keeps every space where it wraps. Each row is exactly `width` wide. */
export function codeLines(text: string, base: Style, marks: Mark[], width: number): Line[] {
  let row: Line = [];
  const rows = [row];
  let [used, column] = [0, 0];
  const fill = (): void => void (used < width && row.push({ ...base, ...gap(width - used) }));
  const put = (shown: string, style: Style): void => {
    let piece = '';
    for (const unit of used + widthOf(shown) <= width ? [shown] : unbreakable(shown, width)) {
      const size = widthOf(unit);
      if (used + size > width) {
        row.push(span(piece, style));
        fill();
        [row, piece, used] = [[], '', 0];
        rows.push(row);
      }
      piece += unit;
      used += size;
      column += size;
    }
    row.push(span(piece, style));
  };
  for (const { text: run, ...style } of runsOf(text, base, marks)) {
    for (const [index, part] of run.split(SPECIAL).entries()) {
      if (part === '\t') put(' '.repeat(TAB_WIDTH - (column % TAB_WIDTH)), style);
      else if (index % 2 === 1) put(spelledOut(part), { color: 'danger', inverse: true });
      else if (part) put(spellOutInvisible(part), style);
    }
  }
  fill();
  return rows;
}
