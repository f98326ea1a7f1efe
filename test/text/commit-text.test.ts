import { expect, test } from 'vitest';
import { inertForCommit } from '../../source/text/commit-text.ts';

test.each([
  ['fixes #12 [skip ci]', 'fixes # 12 (skip ci)'],
  ['Closes shop/web#3, GH-4 and !5', 'Closes shop/web# 3, GH 4 and ! 5'],
  ['Resolves: https://example.com/a/b/issues/7', 'Resolves: (https://example.com/a/b/issues/7)'],
  ['Ask @name or (@shop/team)', 'Ask @ name or (@ shop/team)'],
  ['[CI SKIP] [no ci] [skip actions] ***NO_CI***', '(CI SKIP) (no ci) (skip actions) (NO_CI)'],
  ['skip-checks: true', 'skip-checks : true'],
])('%s has no effect in a commit', (text, inert) => {
  expect(inertForCommit(text)).toBe(inert);
  expect(inertForCommit(inert)).toBe(inert);
});

test.each(['Mail to help@example.com', '[UI] Port to C#', 'See https://example.com/a', 'Done!'])('%s stays', (text) => {
  expect(inertForCommit(text)).toBe(text);
});

test('a second line can add no trailer', () => {
  expect(inertForCommit('One\n\nTrailer: two')).not.toContain('\n');
});
