import { expect, test } from 'vitest';
import { mergeText } from '../../source/merge/lines.ts';

test.each([
  ['edits of different lines', 'A\nb\nc', 'a\nb\nC', 'A\nb\nC'],
  ['only my edit', 'a\nb\nc', 'a\nc', 'a\nc'],
  ['the same edit twice', 'a\nB\nc', 'a\nB\nc', 'a\nB\nc'],
  ['two edits of one line', 'a\ntheirs\nc', 'a\nmine\nc', 'a\ntheirs\nmine\nc'],
  ['edits of neighbouring lines', 'A\nb\nc', 'a\nB\nc', 'A\nB\nc'],
  ['overlapping edits', 'A\ntheirs\nc', 'a\nmine\nC', 'A\ntheirs\nmine\nC'],
  ['edits that share a line', 'a\nsame\ntheirs', 'a\nsame\nmine', 'a\nsame\ntheirs\nmine'],
])('merges %s', (_, theirs, mine, merged) => {
  expect(mergeText('a\nb\nc', theirs, mine)).toBe(merged);
});
