import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readSource } from '../../source/import/read-source.ts';
import { boardProject } from '../helpers/project.ts';
import { contentsOf, importedPlan, runImport, sourceFolder, ticksOf } from '../helpers/sources.ts';

const FILE = 'specs/004-gift-cards/tasks.md';
const plan = (text) => importedPlan({ [FILE]: text });

const PLAN = `# Tasks: Gift cards

## Format: \`[ID] [P?] Description\`
- **[P]**: Can run in parallel

## Phase 1: Setup

**Purpose**: Lay the ground

- [ ] T001 [P] Add the table
- [ ] T002 [P] Add the flag
- [ ] T003 Wire them up

## Phase 2: Nothing yet

## Phase 3: Selling

### Tests
- [ ] T004 [P] [US1] Test buying
- [ ] **T004b** [P] [US1] Test refunds

### Code
- [ ] T005 [P] [US1] Buy a card (depends on T001-T002, T099)
  - Keep the receipt
  - [ ] A mail goes out
- [ ] T006-MIN [P] Show the balance

**Checkpoint**: A card can be bought

## Dependencies
- T001 blocks T004
- T003 → T005, T006-MIN
- T004b → T006-MIN (needs T002) → T001
- T004, T004b are independent
- T007 was merged into T005

## Parallel example
\`\`\`
- [ ] T008 An example
\`\`\`

## Notes
- [P] tasks = different files

## Validation checklist
- [x] Every entity has a task
- [ ] T001 names its file
`;

test('phases go in turn, [P] items side by side, and stated dependencies are kept', async () => {
  const { waits, task, ready, epic, report } = await importedPlan({
    [FILE]: PLAN,
    'specs/004-gift-cards/spec.md': '# What we want',
    'specs/004-gift-cards/contracts/api.yaml': '',
  });
  expect(waits).toEqual({
    T001: '',
    T002: '',
    T003: 'T001 T002',
    T004: 'T001 T003',
    T004b: 'T003',
    T005: 'T001 T002 T003 T004 T004b',
    'T006-MIN': 'T003 T004 T004b',
  });
  expect(ready).toEqual(['T001', 'T002']);
  expect(epic('GIFT-CARDS')).toMatchObject({
    name: 'Gift cards',
    body: expect.stringMatching(/^# What we want\n.*Nothing yet.*T007 was merged.*Every entity/s),
  });
  expect(task.T004b).toMatchObject({
    title: 'Test refunds',
    labels: ['US1'],
    source: { tool: 'spec-kit', id: `${FILE}#T004b` },
  });
  expect(ticksOf(task.T005)).toEqual(['[ ] A mail goes out']);
  expect(task.T005.body).toMatch(/^- Keep the receipt/);
  expect(task['T006-MIN'].body).toContain('A card can be bought');
  expect(task.T001.body).toMatch(/Lay the ground.*`specs\/004-gift-cards\/contracts\/`.*\/spec\.md`/s);
  expect(report.warnings).toEqual([expect.stringMatching(/tasks.md:23: Its dependency T099 is not in the source/)]);
});

test('items may have no checkbox, or be headings', async () => {
  const bare = await plan(
    '### 準備\n- T001 [P] 環境\n- T002 [P] 設定\n\n**本体**\n- T003 実装\n\n## 依存関係\n- T001→T003\n- T002 は独立',
  );
  expect(bare.waits).toEqual({ T001: '', T002: '', T003: 'T001 T002' });
  const headings = await plan(
    '## T001-T003: Setup\n### T001: One ✅\n### T002 [P]: Two\n**Steps:**\n- [x] a\n### T003 [P] - Three\n**Status**: In progress\n- [ ] b',
  );
  expect(headings.states).toEqual({ T001: 'done', T002: 'done', T003: 'doing' });
  expect(headings.task.T003).toMatchObject({ title: 'Three', acceptance: [{ text: 'b' }] });
});

test('what is skipped is archived, and finished items let nothing start early', async () => {
  const { states, ready } = await plan(
    [
      '- [ ] T001 First',
      '- [X] T002 Done ahead',
      '- [X] SKIP: T003 Not needed',
      '- [X] T004 [P] SKIP: Nor this',
      '- [ ] ~~T005 Struck~~',
      '- [ ] T006 Edit the rules (protected file - skipped)',
      '- [ ] T007 Report rows (bad ones are skipped)',
      '- [ ] T007 Numbered twice',
    ].join('\n'),
  );
  expect(Object.values(states).join(' ')).toBe('todo done archived archived archived archived todo todo');
  expect(ready).toEqual(['T001']);
});

test('a stated dependency wins over the order of the file', async () => {
  const { ready, report } = await plan('- [ ] T001 One (depends on T003)\n- [ ] T002 Two\n- [ ] T003 Three');
  expect(ready).not.toContain('T001');
  expect(ready).toHaveLength(1);
  expect(report.warnings).toEqual([]);
});

test('a checkbox with no ID is reported, and kept as text', async () => {
  const { task, report } = await plan('- [ ] T001 One\n- [ ] Also this');
  expect(task.T001).toMatchObject({ acceptance: [], body: expect.stringContaining('Also this') });
  expect(report.warnings).toEqual([expect.stringContaining('tasks.md:2')]);
});

test('a project gives all its features, each once from wherever it is named', async () => {
  const project = boardProject();
  const repository = sourceFolder({
    '.git/HEAD': '',
    'specs/1-b/tasks.md': '- [ ] T001 B',
    'specs/2-a/tasks.md': '- [ ] T001 A',
  });
  await runImport(repository, project);
  fs.appendFileSync(path.join(repository, 'specs/2-a/tasks.md'), '\n- [ ] T002 More');
  expect(await runImport(path.join(repository, 'specs/2-a'), project)).toEqual({
    imported: 1,
    skipped: 1,
    warnings: [],
  });
  const { offered, task } = await contentsOf(project);
  expect(offered).toEqual(['specs/1-b/tasks.md#T001', 'specs/2-a/tasks.md#T001']);
  expect(task('specs/2-a/tasks.md#T002').dependsOn).toEqual([2]);
});

const planOf = async (lines) => {
  const cwd = sourceFolder({ [FILE]: lines.join('\n') });
  return (await readSource({ path: FILE, cwd, project: cwd })).plan;
};

test('two wide phases need dependencies in step with their size', async () => {
  const phase = (first) => [
    `## From ${first}`,
    ...Array.from({ length: 500 }, (_, at) => `- [ ] T${first + at} [P] Work`),
  ];
  const { tasks } = await planOf([...phase(1000), ...phase(2000)]);
  expect(tasks[500].dependsOn).toHaveLength(500);
  expect(tasks.slice(501).every(({ dependsOn }) => dependsOn.length === 1 && dependsOn[0] === tasks[500])).toBe(true);
});

test('ranges that name too many dependencies are refused with a line', async () => {
  const lines = Array.from({ length: 1000 }, (_, at) => `- [ ] T${1000 + at} Work (depends on T1000-T1999)`);
  await expect(planOf(lines)).rejects.toThrow(/tasks.md:201: .*limit of 200,000/);
});

test('a list of statuses in a title drops nothing, and words that do are pointed out', async () => {
  const titles = [
    'Add statuses (pending, paid, cancelled)',
    'Refund (cancelled, returned)',
    'Mail - cancelled orders too',
  ];
  const lines = [...titles, 'A mascot (cancelled)'].map((title, index) => `- [ ] T00${index + 1} ${title}`);
  const { states, report } = await plan(lines.join('\n'));
  expect(Object.values(states)).toEqual(['todo', 'todo', 'todo', 'archived']);
  expect(report.warnings).toEqual([expect.stringMatching(/:4: .*archived/)]);
});

test.each([
  ['in its line', 'T002 Screen (depends on T004)', 'T004 Parser', ''],
  ["in the other's line", 'T002 Screen', 'T004 Parser (blocks T002)', ''],
  [
    'in a list, with a remark',
    'T002 Screen',
    'T004 Parser',
    '## Dependencies\n- T004 blocks T002 (parser before screen)',
  ],
])('a dependency on a later task, %s, keeps the phases in order', async (_, screen, parser, list) => {
  const phases = [['T001 Set up'], [screen, 'T003 Model', parser], ['T005 Polish']];
  const text = phases.map(
    (items, index) => `## Phase ${index + 1}\n${items.map((item) => `- [ ] ${item}\n`).join('')}`,
  );
  const { ready, waits } = await plan(text.join('') + list);
  expect(ready).toEqual(['T001']);
  expect(waits).toEqual({ T001: '', T003: 'T001', T004: 'T003', T002: 'T004', T005: 'T002' });
});

test("[P] counts after a tag of the author's own", async () => {
  const { ready } = await plan('- [ ] T001 [Setup] [P] One\n- [ ] T002 [Setup] [P] [US1] Two\n- [ ] T003 Three');
  expect(ready).toEqual(['T001', 'T002']);
});

test('each feature that gives no task is named', async () => {
  const repository = sourceFolder({
    'specs/1-cart/tasks.md': '- [ ] T001 Add up',
    'specs/2-pay/tasks.md': '````markdown\n- [ ] T001 Take a card\n````',
    'specs/3-ship/tasks.md': '- [ ] Print a label',
    'specs/4-return/spec.md': '# Returns',
    'specs/5-link/spec.md': '',
    'specs/README.md': '',
  });
  fs.symlinkSync('../1-cart/tasks.md', path.join(repository, 'specs/5-link/tasks.md'));
  const { warnings, ...counts } = await runImport(repository, boardProject());
  expect(counts).toEqual({ imported: 1, skipped: 4 });
  expect(warnings).toEqual([
    expect.stringMatching(/^specs\/2-pay\/tasks.md: Skipped. No task/),
    expect.stringMatching(/^specs\/3-ship\/tasks.md: Skipped. No task.*T001/),
    'specs/4-return: Skipped. It has no tasks.md.',
    expect.stringMatching(/^specs\/5-link\/tasks.md: Skipped. It is a link/),
  ]);
});

test("an introduction too long for each task is whole in the epic's plan, and a plan that is cut says so", async () => {
  const { epic, task } = await plan(`## Setup\n${'Words. '.repeat(300)}The end.\n- [ ] T001 One`);
  expect(task.T001.body).not.toContain('The end.');
  expect(epic('GIFT-CARDS').body).toContain('The end.');
  const { report } = await plan(`- [ ] T001 One\n## Notes\n${'Words. '.repeat(15_000)}`);
  expect(report.warnings).toEqual([expect.stringContaining('cut at 100,000 characters')]);
});
