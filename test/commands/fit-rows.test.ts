import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { columns } from '../../source/commands/display/style.ts';
import { fitRows } from '../../source/commands/display/task-lists.ts';

const ROWS = [
  ['  1', 'CHECKOUT', 'A long title '.repeat(8), `needs an answer \u001b[2m${'+label '.repeat(9)}\u001b[22m`],
  ['102', '', '注文メールを送る'.repeat(5), '0/2'],
  ['  3', 'API', 'Short', ''],
];

test.each([40, 80, 81, 120])('every row takes one line of %i columns, and keeps its start', async (width) => {
  const lines = (await columns(await fitRows(ROWS, width))).split('\n');
  expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
  expect(lines[0]).toMatch(/^ {2}1 {2}CHECKOUT {2}A long title.*… {2}needs/);
  expect(lines[1]).toMatch(/注文メール.*… +0\/2$/);
  expect(lines[2]).toBe('  3  API       Short');
});

test('rows that fit stay whole', async () => {
  const rows = [['  1', '', 'Validate coupon codes', 'needs an answer · claimed by claude-94af79 · 0/1']];
  expect(await fitRows(rows, 80)).toEqual(rows);
});
