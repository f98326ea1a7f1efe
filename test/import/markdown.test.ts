import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { boardProject } from '../helpers/project.ts';
import { contentsOf, importedPlan, runImport, ticksOf } from '../helpers/sources.ts';

const TODO = `---
title: Shop
---
# Shop

<!--
- [ ] A template's example
-->

## Website

Due in May.

- [ ] Take payments by card,
      and by invoice
  Files: src/pay.ts
  - [x] Cards
  - [ ] Invoices
    - Ask accounting
  - [ ] ~~Cheques~~

  \`\`\`md
  - [ ] An example
  \`\`\`
- [X] **Choose** a name for src/**/*.ts and lib/**/*.ts
- [-] Write tests
- [~] Write tests
- [ ] ~~Sell by fax~~ (nobody has one)
- [ ] ~~Use SQLite~~ Use files
- [x] SKIP: A mascot
- [ ] Skip: the intro
- [x](https://example.com) is a link, and this a note
- [ ]

## Empty

**App**

1. [ ] 検索を
   追加する
* Android
  * [ ] Write tests
`;

test.each([
  ['as written', TODO],
  ['with a BOM and CRLF', `\ufeff${TODO.replaceAll('\n', '\r\n')}`],
  ['as UTF-16', Buffer.from(`\ufeff${TODO.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['with spaces at the ends of lines', TODO.replaceAll('\n', '  \n')],
  ['with no-break spaces', TODO.replace('- [-] Write tests', '-\u00a0[-]\u00a0Write\u00a0tests')],
  ['with underlined headings', TODO.replace(/^## (.+)/gm, '$1\n---')],
])('a checklist gives its tasks, ticks and epics, %s', async (_, text) => {
  const { states, task, tasks, board, epic, report } = await importedPlan({ 'TODO.md': text });
  expect(Object.entries(states)).toEqual([
    ['Website/Take payments by card, and by invoice', 'todo'],
    ['Website/Choose a name for src/**/*.ts and lib/**/*.ts', 'done'],
    ['Website/Write tests', 'doing'],
    ['Website/Write tests#2', 'doing'],
    ['Website/Sell by fax', 'archived'],
    ['Website/~~Use SQLite~~ Use files', 'todo'],
    ['Website/A mascot', 'archived'],
    ['Website/Skip: the intro', 'todo'],
    ['App/検索を追加する', 'todo'],
    ['App/Write tests', 'todo'],
  ]);
  expect(ticksOf(tasks[0])).toEqual(['[x] Cards', '[ ] Invoices']);
  expect(tasks[0].body).toBe(
    'Files: src/pay.ts\n- Invoices\n  - Ask accounting\n- [ ] ~~Cheques~~\n\n```md\n- [ ] An example\n```',
  );
  expect(task['Website/Sell by fax'].title).toBe('Sell by fax (nobody has one)');
  expect(task['App/Write tests'].body).toBe('Listed under: Android');
  expect([...board.epics.keys()]).toEqual(['WEBSITE', 'APP']);
  expect(epic('WEBSITE').body).toMatch(/^Due in May\..*this a note/s);
  expect(tasks.flatMap((each) => each.dependsOn)).toEqual([]);
  expect([report.warnings, board.problems]).toEqual([[], []]);
});

test('a second import adds only what is new, though items were ticked, struck or moved', async () => {
  const { project } = await importedPlan({ 'TODO.md': '# A\n- [ ] One\n- [ ] Two\n- [ ] Two' });
  const grown = '# A\n- [ ] New\n- [x] Two\n- [ ] Two\n- [ ] Two\n- [ ] ~~One~~\n# B\n- [ ] One';
  const { report, states, board } = await importedPlan({ 'TODO.md': grown }, {}, project);
  expect(report).toEqual({ imported: 3, skipped: 3, warnings: [] });
  expect(Object.keys(states)).toEqual(['A/One', 'A/Two', 'A/Two#2', 'A/New', 'A/Two#3', 'B/One']);
  expect([...board.epics.keys()]).toEqual(['A', 'B']);
});

test('as drafts, nothing is offered, and what is Done stays so', async () => {
  const { states } = await importedPlan({ 'TODO.md': '- [ ] a\n- [x] b\n- [-] c' }, { asDrafts: true });
  expect(states).toEqual({ a: 'draft', b: 'done', c: 'draft' });
});

test.each([
  ['conflict markers', '- [ ] a\n<<<<<<< HEAD\n- [ ] b\n=======\n>>>>>>> x', /TODO.md:2: .*conflict/],
  ['a code block left open', '- [ ] a\n\n```\ncode\n- [ ] b', /TODO.md:3: .*never closed/],
  ['another encoding', Buffer.from('- [ ] a\n- [ ] café', 'latin1'), /TODO.md:2: .*UTF-8/],
  ['a huge task', `- [ ] a\n- [ ] b\n\n  ${'x'.repeat(2 ** 21)}`, /TODO.md:2: .*limit of 1 MiB/],
  ['too many bytes', `- [ ] a\n${' '.repeat(2 ** 24)}`, /limit of 16 MiB/],
])('a plan with %s is refused, and changes nothing', async (_, text, message) => {
  const project = boardProject();
  await expect(importedPlan({ 'TODO.md': text }, {}, project)).rejects.toThrow(message);
  expect((await contentsOf(project)).tasks).toEqual([]);
});

test('a file with no task says what was looked for', async () => {
  const reason = expect.stringContaining('- [ ] Fix the login');
  for (const from of [undefined, 'markdown']) {
    await expect(importedPlan({ 'TODO.md': '# Notes\n- milk' }, { from })).rejects.toMatchObject({ reason });
  }
});

test('two piped plans may use the same IDs', async () => {
  const project = boardProject();
  for (const name of ['Cart', 'Search', 'Cart']) {
    const stdin = Readable.from([Buffer.from(`# Tasks: ${name}\n- [ ] T001 Begin`)]);
    await runImport('-', project, { stdin, from: 'spec-kit' });
  }
  expect((await contentsOf(project)).tasks.map((task) => task.epicId)).toEqual(['CART', 'SEARCH']);
});
