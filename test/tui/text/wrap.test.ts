import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { graphemes, widthOf } from '../../../source/text/width.ts';
import { cut, pad, span } from '../../../source/tui/text/line.ts';
import { paragraph } from '../../../source/tui/text/wrap.ts';

const plain = (line) => line.map(({ text }) => text).join('');
const PARTS = ['a', 'word', ' ', '注', '文', '。', '한', 'e\u0301', '👨‍👩‍👧', '🇯🇵', '❤️', 'ｶﾞ', '─', '▲'];
const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 40 }).map((parts) => parts.join(''));

test('a padded line takes exactly its width, whatever it holds', () => {
  fc.assert(
    fc.property(texts, texts, fc.integer({ min: 1, max: 30 }), (left, right, width) => {
      const cells = pad([span(left), span(right, 'muted')], width).map(({ text }) => stringWidth(text));
      expect(cells.reduce((sum, each) => sum + each)).toBe(width);
    }),
    { seed: 1 },
  );
});

test('wrapping loses only spaces, and no line is too wide', () => {
  fc.assert(
    fc.property(texts, fc.integer({ min: 4, max: 30 }), (text, width) => {
      const lines = paragraph(text, width).map(plain);
      expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(width);
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    }),
    { seed: 2 },
  );
});

test.each([
  ['Validate coupon codes', 16, ['Validate coupon', 'codes']],
  ['注文メールを送る。', 8, ['注文メー', 'ルを送', 'る。']],
  ['abcdefghij', 4, ['abcd', 'efgh', 'ij']],
])('wraps %s', (text, width, lines) => {
  expect(paragraph(text, width).map(plain)).toEqual(lines);
});

test('a cut falls between graphemes', () => {
  expect(plain(cut([span('ab👨‍👩‍👧cd')], 5))).toBe('ab👨‍👩‍👧…');
  expect(plain(cut([span('ab👨‍👩‍👧cd')], 4))).toBe('ab…');
});

test('a long text splits into the same graphemes wherever its chunks end', () => {
  for (const lead of ['', 'é', 'éé', 'ééé']) {
    const text = lead + '👨‍👩‍👧🇯🇵'.repeat(100);
    expect(graphemes(text)).toHaveLength(lead.length + 200);
    expect(widthOf(text)).toBe(lead.length + 400);
  }
});
