import fc from 'fast-check';
import { expect, test } from 'vitest';
import { widthOf } from '../../../source/text/width.ts';
import { codeLines } from '../../../source/tui/diff/code-lines.ts';
import { languageOf } from '../../../source/tui/diff/languages.ts';
import { sideBySide } from '../../../source/tui/diff/pairs.ts';
import { parseFiles } from '../../../source/tui/diff/parse.ts';
import { loadLanguage, syntaxOf } from '../../../source/tui/diff/syntax.ts';
import { changedWords } from '../../../source/tui/diff/words.ts';

function hunkOf(lines) {
  const count = (without) => lines.filter((line) => line[0] !== without).length;
  const head = `diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n@@ -1,${count('+')} +1,${count('-')} @@\n`;
  return parseFiles(`${head}${lines.join('\n')}\n`)[0].hunks[0];
}

const marked = (line, marks) => marks.map(({ from, to }) => line.text.slice(from, to));
const textOf = (line) => line.map(({ text }) => text).join('');

test('a changed line is paired with the one that it resembles, and only its changed words are marked', () => {
  const { lines } = hunkOf(['-const total = price * 2;', '+// Twice is too much.', '+const total = price * rate;']);
  expect(lines.map((line) => marked(line, changedWords(line)))).toEqual([['2'], [], ['rate']]);
  const middle = hunkOf(['-return sum(items) * rate;', '+log();', '+return sum(lines) * rate + fee;']).lines;
  expect(middle.map((line) => marked(line, changedWords(line)))).toEqual([['items'], [], ['lines', ' + fee']]);
  const japanese = hunkOf(['-注文メールを送る', '+確認メールを送る']).lines;
  expect(japanese.map((line) => marked(line, changedWords(line)))).toEqual([['注文'], ['確認']]);
});

test('side by side, each side has exactly its own lines, in order', () => {
  const line = fc.tuple(fc.constantFrom(' ', '+', '-'), fc.constantFrom('one two', 'one three', 'other', '', '-- a'));
  const check = (parts) => {
    const { lines } = hunkOf(parts.map((part) => part.join('')));
    const rows = sideBySide(lines);
    const numbers = (side, key) => rows.flatMap((row) => row[side]?.[key] ?? []);
    expect(numbers(0, 'old')).toEqual(lines.flatMap(({ old }) => old || []));
    expect(numbers(1, 'new')).toEqual(lines.flatMap((each) => each.new || []));
  };
  fc.assert(fc.property(fc.array(line, { minLength: 1, maxLength: 30, size: 'max' }), check), {
    seed: 1,
    numRuns: 300,
  });
});

test('any text wraps into rows of exactly the width, with no control left in them', () => {
  const unit = fc.constantFrom('a', ' ', '\t', '日', '🎉', 'e\u0301', '\x1b', '\r', '\u202e', '\x9b', '\u200b');
  const check = (text, width) => {
    for (const row of codeLines(text, {}, [], width).map(textOf)) {
      expect(widthOf(row)).toBe(width);
      expect(row).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    }
  };
  fc.assert(fc.property(fc.string({ unit, size: 'medium' }), fc.integer({ min: 8, max: 30 }), check), { seed: 1 });
  expect(codeLines('return a + total;', {}, [], 15).map(textOf)).toEqual(['return a +     ', 'total;         ']);
  expect(codeLines('a\tb\t日\tc', {}, [], 14).map(textOf)).toEqual(['a   b   日  c ']);
});

test('each side is coloured as a program of its own, also where a hunk starts inside a comment', async () => {
  await loadLanguage(languageOf('source/a.ts'));
  const hunk = hunkOf(['  * return it', '  */', '-const a = `', '+const a = 1;', ' return a;']);
  const coloured = (index, color) =>
    marked(
      hunk.lines[index],
      syntaxOf(hunk.lines[index], hunk, 'typescript').filter(({ style }) => style.color === color),
    );
  expect([coloured(0, 'muted'), coloured(2, 'code'), coloured(4, 'code')]).toEqual([
    [' * return it'],
    ['const'],
    ['return'],
  ]);
});
