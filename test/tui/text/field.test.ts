import { expect, test } from 'vitest';
import { parseInput } from '../../../source/tui/terminal/parse-input.ts';
import { editField, fieldOf, layOutField, moveByLine } from '../../../source/tui/text/field.ts';

function typed(keys, isMultiline = false) {
  return parseInput(keys, true).inputs.reduce((field, input) => editField(field, input, isMultiline), fieldOf());
}

test.each([
  ['Backspace takes a whole emoji', 'a👨‍👩‍👧\x7f', 'a'],
  ['Backspace takes a letter with its accent', 'ae\u0301\x7f', 'a'],
  ['the caret steps over a flag', 'a🇯🇵\x1b[Db', 'ab🇯🇵'],
  ['Delete goes forward', '日本\x01\x1b[3~', '本'],
  ['Ctrl-A and Ctrl-E', 'b\x01a\x05c', 'abc'],
  ['Ctrl-W', 'one two \x17', 'one '],
  ['Ctrl-U, then Ctrl-Y', 'one\x15two \x19', 'two one'],
  ['Alt-B, then Ctrl-K', 'one two\x1bb\x0b', 'one '],
  ['Alt-D', 'one two\x01\x1bd', ' two'],
  ['keys at the edges do nothing', '\x7f\x1b[Da\x1b[C\x04', 'a'],
  ['a paste into one line is joined', '\x1b[200~a\r\nb\n\x1b[201~', 'a b'],
])('%s', (_, keys, text) => {
  expect(typed(keys).text).toBe(text);
});

test('a paste keeps its lines where there may be several', () => {
  expect(typed('\x1b[200~a\rb\x1b[201~\nc', true).text).toBe('a\nb\nc');
});

test('the caret keeps its column between lines, and stops at the ends', () => {
  const up = moveByLine(fieldOf('日本語\nab'), -1);
  expect(up.caret).toBe(2);
  expect(moveByLine(up, -1)).toBeUndefined();
});

test.each([
  ['日本a', 10, 1, ['日本a'], { x: 5, y: 0 }],
  ['日本語', 5, 3, ['日本', '語'], { x: 2, y: 1 }],
  ['one two three', 9, 3, ['one two ', 'three'], { x: 5, y: 1 }],
  ['abcde', 5, 3, ['abcde', ''], { x: 0, y: 1 }],
  ['a\nb\nc\n', 5, 2, ['c', ''], { x: 0, y: 1 }],
  ['a\x1bb', 5, 1, ['a\ufffdb'], { x: 3, y: 0 }],
])('the caret after %j is placed by cells, and stays in sight', (text, width, height, rows, caret) => {
  expect(layOutField(fieldOf(text), width, height)).toMatchObject({ rows: rows.map((row) => ({ text: row })), caret });
});

test('a very long line shows the text around the caret', () => {
  const { rows, caret } = layOutField(fieldOf(`${'word '.repeat(50_000)}end`), 20, 3);
  expect(rows).toHaveLength(3);
  expect(rows[caret.y].text.slice(0, caret.x)).toMatch(/end$/);
});
