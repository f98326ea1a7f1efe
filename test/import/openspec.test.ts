import path from 'node:path';
import { expect, test } from 'vitest';
import { boardProject } from '../helpers/project.ts';
import { contentsOf, importedPlan, runImport, sourceFolder, ticksOf } from '../helpers/sources.ts';

const CHANGE = 'openspec/changes/add-coupons';
const FILE = `${CHANGE}/tasks.md`;
const PROPOSAL = '## Why\n\nShoppers ask for coupons.';
const TASKS = `## 1. Model

- [x] 1.1 Add the table

## 2. Checkout

Keep the old totals.

- [x] 2.1 Read a code
- [ ] 2.2 Apply it
  Round down.
  - [ ] Never below zero

### 2.3 Errors
- [ ] 2.3.1 Name an expired code

## 3. Verification

- [ ] 3.1 Run the tests
`;

test('a change is an epic with its proposal, and its sections are tasks in turn', async () => {
  const { states, waits, task, ready, epic, report } = await importedPlan({
    [FILE]: TASKS,
    [`${CHANGE}/proposal.md`]: PROPOSAL,
    [`${CHANGE}/specs/cart/spec.md`]: '',
  });
  expect(states).toEqual({ Model: 'done', Checkout: 'todo', Verification: 'todo' });
  expect(waits).toEqual({ Model: '', Checkout: 'Model', Verification: 'Checkout' });
  expect(ready).toEqual(['Checkout']);
  expect(ticksOf(task.Checkout)).toEqual([
    '[x] Read a code',
    '[ ] Apply it',
    '[ ] Never below zero',
    '[ ] Name an expired code',
  ]);
  expect(task.Checkout.body).toMatch(/^Keep the old totals\..*Round down\..*2\.3 Errors.*proposal\.md`.*\/specs\/`/s);
  expect(task.Model.source.tool).toBe('openspec');
  expect(epic('COUPONS')).toMatchObject({ name: 'add-coupons', body: PROPOSAL });
  expect(report.warnings).toEqual([]);
});

test.each([
  ['.', 'openspec'],
  ['.', undefined],
  ['openspec', undefined],
  ['openspec/changes', undefined],
])('%s, with the format %s, brings the open changes and not the archive', async (start, from) => {
  const project = boardProject();
  const repository = sourceFolder({
    [FILE]: '## 1. Coupons\n- [ ] 1.1 a',
    'openspec/changes/add-search/tasks.md': '## 1. Search\n- [ ] 1.1 a',
    'openspec/changes/an-idea/proposal.md': PROPOSAL,
    'openspec/changes/archive/2025-01-02-old/tasks.md': '## 1. Old\n- [ ] 1.1 a',
  });
  const { warnings } = await runImport(path.join(repository, start), project, { from });
  const { tasks } = await contentsOf(project);
  expect(tasks.map(({ title, dependsOn }) => [title, dependsOn])).toEqual([
    ['Coupons', []],
    ['Search', []],
  ]);
  expect(warnings).toEqual([expect.stringMatching(/an-idea: Skipped. It has no tasks.md/)]);
});

test.each([
  ['headings with no number', '# Tasks\n## Phase 1: A\n- [ ] a\n## B\n- [ ] b\n## Notes\nWords', ['Phase 1: A', 'B']],
  ['sections under a heading', '# 2.0 release\n## Work\n### 1. A\n- [ ] a\n### 2. B\nWords', ['A', 'B']],
  ['bold lines', '## Work\n**1. A**\n- [ ] a\n\n**2. B**\n- [ ] b', ['A', 'B']],
  ['no sections', '# Tasks\n- [ ] 1. A\n  - [ ] a\n- [ ] 2. B', ['A', 'B']],
  ['an item before the sections', '## Work\n- [ ] A\n### 1. B\n- [ ] b', ['A', 'B']],
])('a change may have %s', async (_, text, [first, second]) => {
  expect((await importedPlan({ [FILE]: text })).waits).toEqual({ [first]: '', [second]: first });
});

test('a section that is put off is a draft, and one that is added renumbers nothing', async () => {
  const { project } = await importedPlan({ [FILE]: '## 1. A\n- [ ] 1.1 a' });
  const { report, states } = await importedPlan({ [FILE]: '## 1. New\n## 2. A\n## 3. Future work' }, {}, project);
  expect(states).toEqual({ A: 'todo', New: 'todo', 'Future work': 'draft' });
  expect(report).toMatchObject({ imported: 2, skipped: 1 });
});

test.each([
  ['# Mend the totals before launch', '# Mend the totals before launch'],
  ['# Add Coupons - Implementation Tasks', ''],
])("the title %j is kept in the epic's plan only if it says more than the name", async (title, body) => {
  expect((await importedPlan({ [FILE]: `${title}\n## 1. A\n- [ ] 1.1 a` })).epic('COUPONS').body).toBe(body);
});
