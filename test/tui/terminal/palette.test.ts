import { expect, test } from 'vitest';
import { styled } from '../../../source/tui/terminal/palette.ts';

const selected = { text: 'a', color: 'accent', bold: true, shaded: true };

test.each([
  ['a dark background', { depth: 24, background: [0, 0, 0] }, '1;38;2;95;175;255;48;2;22;22;22'],
  ['a light background', { depth: 24, background: [255, 255, 255] }, '1;38;2;0;95;215;48;2;237;237;237'],
  ['an unknown background, in 256 colours', { depth: 8 }, '1;38;5;32'],
  ['16 colours', { depth: 4, background: [0, 0, 0] }, '1;36'],
  ['no colours', { depth: 1, background: [0, 0, 0] }, '1'],
])('a selected title on %s', (_, palette, codes) => {
  expect(styled(selected, palette)).toBe(`\x1b[${codes}ma\x1b[0m`);
});

test('a changed word has the plain text colour on its tint', () => {
  const word = { text: 'a', color: 'muted', tint: 'addedWord' };
  expect(styled(word, { depth: 24, background: [0, 0, 0] })).toBe('\x1b[48;2;19;76;34ma\x1b[0m');
});
