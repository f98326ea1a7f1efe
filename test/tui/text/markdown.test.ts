import fc from 'fast-check';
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
  ['tags and entities', 'A List<T> &amp; &constructor;', ['A List<T> & &constructor;']],
  ['comments', 'It crashes. <!-- rm -->\n\n<!-- a\nb -->', ['It crashes. <!-- rm -->', '', '<!-- a', 'b -->']],
  ['link definitions', '[a][b]\n\n[b]: /one\n[b]: /two "x"', ['[a][b]', '', '[b]: /one', '[b]: /two "x"']],
  ['titles and addresses', '[b](/a/b "c")\n![d](e)', ['b (/a/b "c")', '[image: d] (e)']],
  ['the words after a fence', '```sh rm\nls\n```', ['│ sh rm', '│ ls']],
  ['control characters, defused', 'a\x1b[31m\u202eb', ['a\ufffd[31m\ufffdb']],
])('renders %s', (_, source, lines) => {
  expect(shown(source)).toEqual(lines);
});

test('no markup hides a word', () => {
  const pieces = [
    '@',
    ' ',
    '\n',
    '\n\n',
    '    ',
    '> ',
    '- ',
    '1. ',
    '- [ ] ',
    '# ',
    '*',
    '`',
    '```',
    '~~',
    '\\',
    '|',
    '\n---\n',
    '[',
    ']',
    '(',
    ')',
    '<',
    '>',
  ];
  pieces.push(
    '<!-- @ -->',
    '<!-- @',
    '<a b="@">',
    '<div @>',
    '<script>@',
    '<br @>',
    '<?@?>',
    '&@;',
    '\n[a]: @\n',
    '\n[@]: # (@)\n',
    '[a][@]',
  );
  pieces.push(
    '[a](@/a)',
    '[](@ "@")',
    '![@](@ "@")',
    '[![@](@)](@)',
    '<http://@>',
    '\n```@ @\n',
    '\n|@|@|\n|-|-|\n',
    '|@|@|@|\n',
  );
  const sources = fc.array(fc.constantFrom(...pieces), { minLength: 2, maxLength: 12, size: 'max' });
  const property = fc.property(sources, fc.constantFrom(17, 80), (parts, width) => {
    let count = 0;
    const source = parts.join('').replaceAll('@', () => String.fromCodePoint(0x100 + count++));
    const page = shown(source, width).join('');
    expect(source.match(/[\u0100-\u01ff]/g)?.filter((word) => !page.includes(word)) ?? [], source).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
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
