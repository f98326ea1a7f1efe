import { expect, test } from 'vitest';
import { importedPlan, ticksOf } from '../helpers/sources.ts';

const FILE = '.kiro/specs/wish-list/tasks.md';
const plan = (text) => importedPlan({ [FILE]: `# Implementation Plan\n\n${text}` });

const PLAN = `# Implementation Plan

- [x] 1. Store wishes



- [x] 1.1 Add the table

  - Index it by customer

  - _Requirements: 3.1, 2_
- [ ] 1.2 Migrate
- [ ]* 1.3 Write property tests
  - **Validates: Requirements 1.3**

- [-] 2. Show them
  - [x] 2.1 List
  - [-] 2.2 Empty state
    - [ ] A picture
- [ ]* 3. Animate
- [ ] 4. Share them
  - _Requirements: 1.1_

## Notes
- [ ] Tasks marked with * are optional
`;

test('numbered items are tasks in turn, and their steps are conditions, indented or not', async () => {
  const { task, states, waits, ready, epic, report } = await importedPlan({
    [FILE]: PLAN,
    '.kiro/specs/wish-list/requirements.md': '# Requirements',
    '.kiro/specs/wish-list/design.md': '',
  });
  expect(states).toEqual({ 1: 'done', 2: 'doing', 3: 'draft', 4: 'todo' });
  expect(waits).toEqual({ 1: '', 2: '1', 3: '2', 4: '2' });
  expect(ready).toEqual(['2']);
  expect(task[1].title).toBe('Store wishes');
  expect(ticksOf(task[1])).toEqual(['[x] Add the table', '[ ] Migrate']);
  expect(task[1].body).toMatch(
    /^- 1\.1 Add the table\n\n {2}- Index it.*_Requirements: 3\.1, 2_.*Optional: 1\.3 Write.*Validates/s,
  );
  expect(ticksOf(task[2])).toEqual(['[x] List', '[ ] Empty state']);
  expect(task[2].body).toContain('A picture');
  expect(task[4].body).toMatch(/_Requirements: 1\.1_.*wish-list\/design\.md.*wish-list\/requirements\.md/s);
  expect(epic('WISH-LIST')).toMatchObject({
    name: 'wish-list',
    body: `# Requirements\n\n---\n\nFrom \`${FILE}\`:\n\n## Notes\n\n- [ ] Tasks marked with * are optional`,
  });
  expect(report.warnings).toEqual([expect.stringMatching(/tasks.md:3: It is ticked/)]);
});

test('headings are tasks, with their checkboxes as conditions and the dependencies that they state', async () => {
  const heading = (number, needs, box = ' ') =>
    `### Task ${number}: Do ${number}\n**Dependencies**: ${needs}\n\n**Acceptance Criteria**:\n- [${box}] It works\n\n---\n`;
  const { waits, task, states } = await plan(
    [
      '## Phase 1: Ground',
      heading('1.1', 'None', 'x'),
      heading('1.2', 'Task 1.1 (the schema)'),
      heading('1.3', 'None'),
      '## Phase 2: Walls',
      heading('2.1', 'Tasks 1.1-1.2'),
      heading('2.2', 'Phase 1, Task 2.1'),
      '## Phase 3: Roof',
      heading('3.1', 'All phases'),
      heading('3.2', 'axum 0.7'),
    ].join('\n'),
  );
  expect(waits).toEqual({
    1.1: '',
    1.2: '1.1',
    1.3: '',
    2.1: '1.1 1.2',
    2.2: '1.1 1.2 1.3 2.1',
    3.1: '1.1 1.2 1.3 2.1 2.2',
    3.2: '3.1',
  });
  expect([states['1.1'], states['1.2']]).toEqual(['done', 'todo']);
  expect(task['1.2']).toMatchObject({ title: 'Do 1.2', acceptance: [{ text: 'It works' }] });
});

const STEPS =
  '- [ ] 1. A\n  - [ ] 1.1 a\n  - [ ] 1.2 a\n- [ ] 2. B\n  - [ ] 2.1 b\n- [ ] 3. Checkpoint\n- [ ] 4. C\n  - [ ] 4.1 c\n';

test('waves set tasks side by side, and a checkpoint follows what is above it', async () => {
  const graph = {
    waves: [
      { id: 0, tasks: ['1.1', '2.1'] },
      { id: 1, tasks: ['1.2'] },
      { id: 2, tasks: ['4.1'] },
    ],
  };
  const { waits } = await plan(`${STEPS}\n## Graph\n\n\`\`\`json\n${JSON.stringify(graph, null, 2)}\n\`\`\``);
  expect(waits).toEqual({ 1: '', 2: '', 3: '1 2', 4: '1 2' });
});

test('broken waves are refused with their line', async () => {
  await expect(plan(`${STEPS}\n\`\`\`json\n{"waves": [\n{"id" 0}]}\n\`\`\``)).rejects.toThrow(/tasks.md:14: The waves/);
});

test.each([
  ['an ordered list', '1. [ ] One\n   1. [ ] Step\n2. [ ] Two', { 1: '', 2: '1' }],
  ['steps with no task above them', '## 1. Group\n- [ ] 1.1 One\n- [ ] 1.2 Two', { 1.1: '', 1.2: '1.1' }],
  ['numbered headings', '## 1. One\n- [ ] a\n## 2. Two\n- [ ] b\n## 3. Notes', { 1: '', 2: '1' }],
  ['no numbers', '## A\n- [ ] 404 page\n- [ ] Two', { 'A/404 page': '', 'A/Two': 'A/404 page' }],
])('a plan may have %s', async (_, text, expected) => {
  expect((await plan(text)).waits).toEqual(expected);
});

test('a run of (P) tasks goes side by side up to the next heading, and a starred number is optional', async () => {
  const { waits, task, states } = await plan(
    '## 1. Base\n- [ ] 1.1 (P) Prices\n- [ ] 1.2 Taxes (P)\n## 2. Use\n- [ ] 2.1 (P) Cart\n- [ ] 2.2* (P) Load test\n- [ ] 2.3 Pay',
  );
  expect(waits).toEqual({ 1.1: '', 1.2: '', 2.1: '1.1 1.2', 2.2: '2.1', 2.3: '2.1' });
  expect(Object.values(task).map(({ title }) => title)).toEqual(['Prices', 'Taxes', 'Cart', 'Load test', 'Pay']);
  expect(states['2.2']).toBe('draft');
  expect(ticksOf((await plan('- [ ] 1. Base\n- [ ] 1.1 (P) Prices')).task[1])).toEqual(['[ ] Prices']);
});

test('a checkbox with no number is reported, and steps under a heading keep their place in its text', async () => {
  const { report } = await plan('- [ ] 1. One\n- [ ] Also this');
  expect(report.warnings).toEqual([expect.stringMatching(/tasks.md:4: With no number, 1 item/)]);
  const { task } = await plan('### Task 1: One\n- [ ] Step 1: Test\n\nExpect ten.');
  expect(task[1].body).toMatch(/^- Step 1: Test\n\nExpect ten\./);
});
