import { expect, test } from 'vitest';
import { importedPlan, ticksOf } from '../helpers/sources.ts';

const plan = (text, project) => importedPlan({ 'docs/coupons.md': text }, {}, project);

const PLAN = `# Coupons Implementation Plan

**Goal:** Take coupons at checkout.

## Part 1: Parsing

### Task 1: Parse a coupon

**Files:**
- Create: \`Makefile\`

- [x] **Step 1: Write the failing test**

\`\`\`make
# Task 9: only an example
test:
\tnode --test
\`\`\`

- [ ] **Step 2: Commit**

#### Task 1 notes

Codes have no case.

### Task 2: Archived items

No steps here.

### Task 3: Mail a coupon (deferred)

## Verification

- [ ] Try it by hand
`;

test('each Task heading is a task, in turn, with its whole section', async () => {
  const { tasks, epic, report, states } = await plan(PLAN);
  expect(tasks.map(({ title, dependsOn }) => [title, dependsOn])).toEqual([
    ['Parse a coupon', []],
    ['Archived items', [1]],
    ['Mail a coupon (deferred)', [2]],
  ]);
  expect(Object.values(states)).toEqual(['todo', 'todo', 'draft']);
  expect(ticksOf(tasks[0])).toEqual(['[x] Step 1: Write the failing test', '[ ] Step 2: Commit']);
  expect(tasks[0].body).toMatch(/^\*\*Files.*Step 1.*\n\tnode --test\n.*Step 2: Commit.*no case\..*Part 1: Parsing/s);
  expect(tasks[1].body).toMatch(/^No steps here\./);
  expect(epic('COUPONS')).toMatchObject({
    name: 'Coupons',
    body: expect.stringMatching(/Take coupons.*Try it by hand/s),
  });
  expect(report.warnings).toEqual([
    expect.stringMatching(/coupons.md:34: Under no task, 1 item/),
    expect.stringContaining('"deferred" are drafts'),
  ]);
});

test.each([
  ['## Task 1 - A\n## TASK #2. B', ['A', 'B']],
  ['## Task 1\nWords\n## 🔧 Task 2：B', ['Task 1', 'B']],
  ['**Task 1: A**\nWords\n\n**Task 2: B**', ['A', 'B']],
  ['## Task 1: A\n## Summary\n**Task 1: done soon**', ['A']],
  ['## Task A: A\n## Task B2: B\n## Task a list\n## Final task: C', ['A', 'B', 'Final task: C']],
  ['## Task 1: Both\n### Task 1.1: A\n### Task 1.2: B', ['A', 'B']],
])('%j has the tasks %j', async (text, titles) => {
  expect((await plan(text)).tasks.map(({ title }) => title)).toEqual(titles);
});

test('a plan that is renumbered or written over adds only what is new', async () => {
  const { project } = await plan('# One\n## Task 1: Test');
  expect((await plan('# One\n## Task 1: Build\n## Task 2: Test', project)).report.imported).toBe(1);
  expect((await plan('# Two\n## Task 1: Test', project)).report).toEqual({ imported: 1, skipped: 0, warnings: [] });
});

test('a code block left open over a Task heading refuses the plan', async () => {
  await expect(plan('## Task 1: A\n```\n## Task 2: B')).rejects.toThrow(/coupons.md:2: .*never closed/);
});

test('checkboxes under a subheading that puts them off stay in the body, and are no conditions', async () => {
  const { tasks } = await plan(
    '## Task 1: A\n**Out of scope:**\n- [ ] a\n### Won’t do\n#### Mail\n- [ ] b\n### Then\n- [ ] c',
  );
  expect(ticksOf(tasks[0])).toEqual(['[ ] a', '[ ] c']);
  expect(tasks[0].body).toContain('#### Mail\n- [ ] b');
});
