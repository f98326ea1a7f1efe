import { expect, test } from 'vitest';
import { markdownLines } from '../../../source/tui/text/markdown.ts';

const shown = (source, width = 30) =>
  markdownLines(source, width).map((line) =>
    line
      .map(({ text }) => text)
      .join('')
      .trimEnd(),
  );

test.each([
  ['headings and emphasis', '## Plan\n\nDo **this** & `a<b`', ['Plan', '', 'Do this & a<b']],
  ['nested lists', '- a\n  - b\n\n3. c', ['• a', '  • b', '', '3. c']],
  ['task lists', '- [x] a\n- [ ] b', ['[✓] a', '[ ] b']],
  ['code, as typed', '```\n  if (*a*) {\n```', ['│   if (*a*) {']],
  ['links', '[docs](https://a.example)\n<https://b.example>', ['docs (https://a.example)', 'https://b.example']],
  ['quotes', '> wise', ['▎ wise']],
  ['tables', '| 名前 | n |\n|---|---|\n| a | 10 |', ['名前  n', '────  ──', 'a     10']],
  ['no comments, but other tags', '<!-- hidden -->\n\nA List<T> &amp; &constructor;', ['A List<T> & &constructor;']],
  ['control characters, defused', 'a\x1b[31m\u202eb', ['a\ufffd[31m\ufffdb']],
])('renders %s', (_, source, lines) => {
  expect(shown(source)).toEqual(lines);
});

test('styles follow the markup', () => {
  expect(markdownLines('**a**`b`', 30)).toEqual([
    [
      { text: 'a', bold: true },
      { text: 'b', color: 'code' },
    ],
  ]);
});

test('a table too wide for the pane keeps every cell', () => {
  expect(shown('| first | second |\n|---|---|\n| a long first cell | another long cell |', 16)).toEqual([
    'first: a long',
    'first cell',
    'second: another',
    'long cell',
    '',
  ]);
});

test('endless nesting and a huge body still give a page', () => {
  expect(shown(`${'>'.repeat(10_000)} deep`).join('')).toContain('deep');
  expect(shown('word\n\n'.repeat(20_000), 40).at(-1)).toBe('The rest is in the file: press e.');
});
