import { expect, test } from 'vitest';
import { mergeText } from '../../source/merge/merge-text.ts';

test.each([
  ['edits of different lines', 'A\nb\nc', 'a\nb\nC', 'A\nb\nC'],
  ['only my edit', 'a\nb\nc', 'a\nc', 'a\nc'],
  ['the same edit twice', 'a\nB\nc', 'a\nB\nc', 'a\nB\nc'],
  ['two edits of one line', 'a\ntheirs\nc', 'a\nmine\nc', 'a\ntheirs\nmine\nc'],
])('merges %s', (_, theirs, mine, merged) => {
  expect(mergeText('a\nb\nc', theirs, mine)).toBe(merged);
});
