// A text field: editing by grapheme, and where its caret lands on the screen.

import { BoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { safeLine } from '../../text/escape.ts';
import { withCommas } from '../../text/numbers.ts';
import { graphemes, widthOf } from '../../text/width.ts';
import type { KeyPress, Paste } from '../terminal/parse-input.ts';

/** `caret` is an offset into `text`. `killed` is what Ctrl-Y brings back. */
export type Field = { text: string; caret: number; killed: string };

export function fieldOf(text = ''): Field {
  return { text, caret: text.length, killed: '' };
}

/** Far longer than any real grapheme or word, and short enough to search on every key. */
const REACH = 200;

const before = ({ text, caret }: Field): string => text.slice(Math.max(0, caret - REACH), caret);
const after = ({ text, caret }: Field): string => text.slice(caret, caret + REACH);
const previous = (field: Field): number => field.caret - (graphemes(before(field)).at(-1)?.length ?? 0);
const next = (field: Field): number => field.caret + (graphemes(after(field))[0]?.length ?? 0);
const previousWord = (field: Field): number => field.caret - (/\S*\s*$/.exec(before(field))?.[0].length ?? 0);
const nextWord = (field: Field): number => field.caret + (/^\s*\S*/.exec(after(field))?.[0].length ?? 0);
const lineStart = ({ text, caret }: Field): number => text.slice(0, caret).lastIndexOf('\n') + 1;
const lineEnd = ({ text, caret }: Field): number => `${text}\n`.indexOf('\n', caret);

type Motion = (field: Field) => number;

const MOVES: Record<string, Motion> = {
  left: previous,
  'ctrl+b': previous,
  right: next,
  'ctrl+f': next,
  'alt+b': previousWord,
  'alt+left': previousWord,
  'ctrl+left': previousWord,
  'alt+f': nextWord,
  'alt+right': nextWord,
  'ctrl+right': nextWord,
  home: lineStart,
  'ctrl+a': lineStart,
  end: lineEnd,
  'ctrl+e': lineEnd,
};
const DELETES: Record<string, Motion> = { backspace: previous, delete: next, 'ctrl+d': next };
const KILLS: Record<string, Motion> = {
  'ctrl+w': previousWord,
  'alt+backspace': previousWord,
  'alt+d': nextWord,
  'ctrl+u': lineStart,
  'ctrl+k': lineEnd,
};

export function insert(field: Field, added: string): Field {
  const { text, caret } = field;
  return { ...field, text: text.slice(0, caret) + added + text.slice(caret), caret: caret + added.length };
}

function remove(field: Field, target: number, isKill: boolean): Field {
  const [from, to] = [Math.min(field.caret, target), Math.max(field.caret, target)];
  const killed = (isKill && field.text.slice(from, to)) || field.killed;
  return { text: field.text.slice(0, from) + field.text.slice(to), caret: from, killed };
}

/** The caret one line up or down, or undefined if there is no such line. */
export function moveByLine(field: Field, direction: -1 | 1): Field | undefined {
  const edge = direction < 0 ? lineStart(field) - 1 : lineEnd(field) + 1;
  if (edge < 0 || edge > field.text.length) return undefined;
  const column = graphemes(field.text.slice(lineStart(field), field.caret)).length;
  const there = { ...field, caret: edge };
  const line = graphemes(field.text.slice(lineStart(there), lineEnd(there)));
  return { ...field, caret: lineStart(there) + line.slice(0, column).join('').length };
}

/** No file could hold more, and on one line no value is longer than a reason. */
function checkPaste(field: Field, { text }: Paste, isMultiline: boolean): void {
  const limit = isMultiline ? LIMITS.fileBytes : LIMITS.reason;
  if (field.text.length + text.length <= limit) return;
  const message = `The paste was left out, because this field holds at most ${withCommas(limit)} characters.`;
  throw new BoardError('invalid_value', message, 'A large text can be attached to a task as a file.');
}

export function editField(field: Field, input: KeyPress | Paste, isMultiline: boolean): Field {
  if (input.type === 'paste') {
    checkPaste(field, input, isMultiline);
    return insert(field, isMultiline ? input.text : input.text.replace(/\n+$/, '').replace(/\n+/g, ' '));
  }
  if (input.text) return insert(field, input.text);
  const { name } = input;
  if (isMultiline && (name === 'ctrl+j' || name === 'alt+enter')) return insert(field, '\n');
  if (name === 'ctrl+y') return insert(field, field.killed);
  const move = MOVES[name];
  if (move) return { ...field, caret: move(field) };
  const removal = DELETES[name] ?? KILLS[name];
  return removal ? remove(field, removal(field), name in KILLS) : field;
}

type FieldRow = { text: string; startsLine: boolean };
type FieldLayout = { rows: FieldRow[]; caret: { x: number; y: number } };

/** More characters than any field has room for. */
const IN_SIGHT = 4000;

/** Wraps the text between words, and keeps the `height` rows around the caret. */
export function layOutField({ text, caret }: Field, width: number, height: number): FieldLayout {
  // Only lines near the caret can be on the screen, so a long description costs no more than a short one.
  // A very long line is cut in steps, so that its rows don't shift with each key.
  const start = Math.max(0, Math.floor(caret / IN_SIGHT) - 1) * IN_SIGHT;
  const above = text.slice(start, caret).split('\n').slice(-height).join('\n');
  const below = text
    .slice(caret, caret + IN_SIGHT)
    .split('\n', height)
    .join('\n');
  const position = { x: 0, y: 0 };
  let row: FieldRow = { text: '', startsLine: true };
  const rows = [row];
  let used = 0;
  let offset = 0;
  const startRow = (startsLine: boolean): void => {
    row = { text: '', startsLine };
    rows.push(row);
    used = 0;
  };
  // The last line break gives the caret a cell after the text.
  for (const word of `${above}${below}\n`.split(/(?<=[ \n])/)) {
    const wordWidth = widthOf(safeLine(word));
    if (used + wordWidth > width && wordWidth <= width) startRow(false);
    for (const grapheme of graphemes(word)) {
      const isBreak = grapheme.endsWith('\n');
      const shown = isBreak ? '' : safeLine(grapheme);
      if (used > 0 && used + Math.max(1, widthOf(shown)) > width) startRow(false);
      if (offset <= above.length) Object.assign(position, { x: used, y: rows.length - 1 });
      offset += grapheme.length;
      row.text += shown;
      used += widthOf(shown);
      if (isBreak) startRow(true);
    }
  }
  const top = Math.max(0, position.y - height + 1);
  return { rows: rows.slice(0, -1).slice(top, top + height), caret: { x: position.x, y: position.y - top } };
}
