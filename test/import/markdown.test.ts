import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readSource } from '../../source/import/read-source.ts';
import { boardProject } from '../helpers/project.ts';
import { contentsOf, importedPlan, runImport, sourceFolder, ticksOf } from '../helpers/sources.ts';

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
  const reason = expect.stringMatching(/Fix the login.*agboard plan --from/);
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

test('a sentence under a checkbox is its body, and a wrapped line is more title', async () => {
  const long = 'Show the price of every item in the cart beside its small';
  const cases = [
    ['Format a price\n  Use the local currency.', 'Format a price', 'Use the local currency.'],
    ['Round it\nAlways down,\nnever up.', 'Round it', 'Always down,\nnever up.'],
    ['fix login\n  it hangs on submit.', 'fix login', 'it hangs on submit.'],
    ['Read up\n  https://example.com', 'Read up', 'https://example.com'],
    ['Drop it.\n  nobody minds', 'Drop it.', 'nobody minds'],
    ['価格を表示\n  通貨を使う。', '価格を表示', '通貨を使う。'],
    ['Log in with\n  GitHub', 'Log in with GitHub', ''],
    [`${long}\n  \`picture\`.\n  Keep it small.`, `${long} \`picture\`.`, 'Keep it small.'],
  ];
  const { tasks } = await importedPlan({ 'TODO.md': cases.map(([text]) => `- [ ] ${text}`).join('\n') });
  expect(tasks.map(({ title, body }) => [title, body])).toEqual(cases.map(([, ...expected]) => expected));
});

test('open items under a status are kept from agents, and those under a topic are not', async () => {
  const expected = {
    'To do': 'todo',
    Testing: 'todo',
    'Blocked users': 'todo',
    'Phase 1 (in progress)': 'todo',
    '🚧 In Progress': 'draft',
    'Blocked on the bank': 'draft',
    'Someday / maybe': 'draft',
    'Phase 4: Mail (deferred)': 'draft',
    Backlog: 'draft',
    'Completed tasks': 'draft',
    'Won’t Do': 'archived',
    'Out of scope': 'archived',
    '~~Fax~~': 'archived',
  };
  const text = Object.keys(expected).map((heading) => `## ${heading}\n- [ ] a\n`);
  const { tasks, states, ready, report } = await importedPlan({ 'TODO.md': text.join('') });
  expect(Object.values(states)).toEqual(Object.values(expected));
  expect(ready).toHaveLength(4);
  expect(tasks[4]).toMatchObject({ taskStatus: 'doing', labels: ['In Progress'] });
  expect(report.warnings).toHaveLength(9);
});

test.each([
  ['# Blocked\n## Bank\n- [ ] a\n- [-] b\n- [x] c', 'draft draft done'],
  ['# Backlog\n- [ ] a', 'todo'],
  ['# Ｂｌｏｃｋｅｄ\n- [ ] a', 'draft'],
  ['- Blocked\n  - [ ] a\n- [ ] b', 'draft todo'],
  ['On hold:\n\n- [ ] a\n\nSoon:\n- [ ] b', 'draft todo'],
])('the items of %j are %s', async (text, expected) => {
  expect(Object.values((await importedPlan({ 'TODO.md': text })).states).join(' ')).toBe(expected);
});

test("text with no checkbox goes into the epics' plans, and each story has its own epic", async () => {
  const story = (name) =>
    `---\nowner: web\n---\n# ${name}\nAs a shopper.\n## Criteria\n1. It adds up\n## Tasks / Subtasks\nIn order.\n- [ ] a\n## Notes\n### Money\nUse cents.`;
  const { project } = await importedPlan({ 'cart.md': story('Cart') });
  const { epic, board } = await importedPlan({ 'pay.md': story('Pay') }, {}, project);
  expect([...board.epics.keys()]).toEqual(['CART', 'PAY']);
  expect(epic('PAY').body).toMatch(/^As a shopper.*## Criteria.*adds up.*In order.*### Money.*cents.*owner: web/s);

  const shared = await importedPlan({
    'TODO.md': '## Big\n### A\n- [ ] a\n#### Why\nOnly A.\n### B\n- [ ] b\n## Notes\nAll.\n## Done',
  });
  expect(shared.epic('A').body).toBe('#### Why\n\nOnly A.\n\nListed under: Big\n\n## Notes\n\nAll.');
  expect(shared.epic('B').body).toBe('Listed under: Big\n\n## Notes\n\nAll.');
});

test('of many epics, only the first has the text that they share', async () => {
  const cwd = sourceFolder({
    'TODO.md': `Rules.\n${Array.from({ length: 21 }, (_, at) => `## E${at}\n- [ ] a\n`).join('')}`,
  });
  const { epics } = (await readSource({ path: 'TODO.md', cwd, project: cwd })).plan;
  expect([epics[0].epic.body, epics[20].epic.body]).toEqual(['Rules.', 'The rest of the plan is in `TODO.md`.']);
});

test.each([
  [
    'steps in prose',
    '## Step 1: Add the table\nWith a code.\n## Check\n- [ ] It works',
    /mostly prose.*agboard plan --from/,
  ],
  ['numbered sections in prose', '## 1. Table\nAdd it.\n## Phase 2\nUse it.\n## Check\n- [ ] It works', /mostly prose/],
  ['far more prose than tasks', `# Design\n${'Words. '.repeat(100)}\n- [ ] It works`, /mostly prose/],
  ['text and no epic', '- [ ] a\n\n## Notes\nWords', /TODO.md:3: .*stays in the file/],
])('a file with %s gets a warning', async (_, text, warning) => {
  expect((await importedPlan({ 'TODO.md': text })).report.warnings).toEqual([expect.stringMatching(warning)]);
});

test('checkboxes that count themselves as tasks go in turn, within their section', async () => {
  const { tasks } = await importedPlan({
    'story.md': '## A\n- [ ] Task 1: Build\n- [ ] Tidy\n- [ ] **Task 2:** Test\n## B\n- [ ] Step 1\n- [ ] Step 2',
  });
  expect(tasks.map(({ dependsOn }) => dependsOn)).toEqual([[], [], [1], [], [4]]);
});

test('a roadmap in which only some phases have checkboxes gets no warning', async () => {
  const { report } = await importedPlan({ 'TODO.md': '## Phase 1\nShipped.\n## Phase 2\n- [ ] a' });
  expect(report.warnings).toEqual([]);
});

test('colours and NULs from a terminal are left out, and an empty file is called so', async () => {
  const { states } = await importedPlan({ 'TODO.md': '\u001b[1m## Cart\u001b[0m\n\u001b[32m- [x] Add\u001b[0m\0' });
  expect(states).toEqual({ 'Cart/Add': 'done' });
  await expect(importedPlan({ 'TODO.md': '' })).rejects.toMatchObject({ reason: 'The file is empty.' });
});
