import fs from 'node:fs';
import path from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { updatedAt } from '../../source/model/task.ts';
import { backlogTask, imported, sourceFolder, stateOf } from '../helpers/sources.ts';

const backlog = (files) =>
  sourceFolder(Object.fromEntries(Object.entries(files).map(([name, text]) => [`backlog/${name}`, text])));
const one = async (text) => (await imported(backlog({ 'tasks/task-1 - a.md': text }))).tasks[0];

const FULL = `---
id: task-1
title: >-
  Refund an order
  in parts
status: in progress
assignee: [@billing, @support]
reporter: @desk
created_date: '2026-03-01 09:30'
updated_date: '2026-03-04'
labels:
  - money
type: bug
priority: High
estimate: {days: 3}
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
Customers return one item of three.

\`\`\`md
## Acceptance Criteria
- [ ] an example
<!-- AC:BEGIN -->
\`\`\`
<!-- SECTION:DESCRIPTION:END -->

## Acceptance Criteria
<!-- AC:BEGIN -->
- [x] #1 One line can be refunded
- [ ] #2 Tax is split
  by rate
Ask accounting about rounding.
<!-- AC:END -->

## Definition of Done
<!-- DOD:BEGIN -->
- [ ] #1 Reviewed
<!-- DOD:END -->

## Comments

<!-- COMMENTS:BEGIN -->
author: @desk
created: 2026-03-02 10:00
---
Above

---

## Below
---

author: @billing
created: 2026-03-03 11:00
---
Agreed.
---
<!-- COMMENTS:END -->
`;

const FULL_BODY = `Customers return one item of three.

\`\`\`md
## Acceptance Criteria
- [ ] an example
<!-- AC:BEGIN -->
\`\`\`

## Acceptance Criteria

Ask accounting about rounding.

## Definition of Done

- [ ] Reviewed

## From Backlog.md

- assignee:
  - @billing
  - @support
- reporter: @desk
- estimate:
  - days: 3`;

test.each([
  ['as written', FULL],
  ['with a BOM and CRLF', `\ufeff${FULL.replaceAll('\n', '\r\n')}`],
  ['with CR alone', FULL.replaceAll('\n', '\r')],
])('every part of a task finds its place, %s', async (_, text) => {
  const task = await one(text);
  expect(task).toMatchObject({
    title: 'Refund an order in parts',
    assignee: 'ai',
    taskStatus: 'doing',
    labels: ['money', 'bug', 'priority:high'],
    createdAt: '2026-03-01T09:30:00Z',
    source: { tool: 'backlog-md', id: 'task-1' },
    acceptance: [
      { id: 'AC-1', text: 'One line can be refunded', done: true },
      { id: 'AC-2', text: 'Tax is split\nby rate', done: false },
    ],
    history: [
      { at: '2026-03-02T10:00:00Z', by: '@desk', reason: 'Above\n\n---\n\n## Below' },
      { at: '2026-03-03T11:00:00Z', by: '@billing', reason: 'Agreed.' },
      { kind: 'import' },
    ],
    body: FULL_BODY,
  });
  expect(updatedAt(task)).toBe('2026-03-04T00:00:00Z');
});

test('sections need no markers, and checkboxes no numbers', async () => {
  const body = '## Acceptance criteria\n\n* [X] One\n* [ ] Two\n\n## Notes\n\n- [ ] Not a condition';
  const task = await one(backlogTask('task-1', '', body));
  expect(task.acceptance.map(({ text, done }) => [text, done])).toEqual([
    ['One', true],
    ['Two', false],
  ]);
  expect(task.body).toBe('## Notes\n\n- [ ] Not a condition');
});

test.each(['Fix issue #12 today', 'api: retry', '007', '[WIP] Search', '@ops asked'])(
  'the title %s is kept',
  async (title) => {
    expect((await one(`---\nid: task-1\ntitle: ${title}\n---\n`)).title).toBe(title);
  },
);

test('an unreadable date is reported and kept in the body', async () => {
  const { tasks, report } = await imported(
    backlog({ 'tasks/task-1.md': backlogTask('task-1', 'created_date: 01/02/2026') }),
  );
  expect(tasks[0]).toMatchObject({ createdAt: null, body: expect.stringContaining('- created_date: 01/02/2026') });
  expect(report.warnings).toEqual([expect.stringContaining('created_date is "01/02/2026"')]);
});

test('folders and configured statuses give the lanes', async () => {
  const status = (id, name) => backlogTask(`task-${id}`, `status: ${name}`);
  const { tasks } = await imported(
    backlog({
      'config.yml': 'editor: @odd: yaml\nstatuses:\n  - Ideas\n  - In Progress\n  - Review\n  - Shipped\n',
      'tasks/task-1.md': status(1, 'ideas'),
      'tasks/task-2.md': status(2, 'REVIEW'),
      'tasks/task-3.md': status(3, 'Shipped'),
      'tasks/task-4.md': status(4, "Won't Do"),
      'completed/task-5.md': status(5, 'Shipped'),
      'drafts/task-6.md': status(6, 'Draft'),
      'archive/tasks/task-7.md': status(7, 'In Progress'),
      'archive/drafts/task-8.md': status(8, 'Ideas'),
    }),
  );
  expect(tasks.map((task) => [task.taskStatus, task.isDraft, Boolean(task.archivedAt), ...task.labels])).toEqual([
    ['todo', false, false],
    ['doing', false, false, 'REVIEW'],
    ['done', false, false],
    ['todo', false, true, "Won't Do"],
    ['done', false, false],
    ['todo', true, false],
    ['doing', false, true],
    ['todo', true, true],
  ]);
});

test('an open task with every box ticked waits for review, and a draft will', async () => {
  const ticked = (id) => backlogTask(id, 'status: To Do', '## Acceptance Criteria\n- [x] #1 Done');
  const { task } = await imported(
    backlog({ 'tasks/task-1.md': ticked('task-1'), 'drafts/draft-1.md': ticked('draft-1') }),
  );
  expect(task('task-1')).toMatchObject({ taskStatus: 'doing', review: true, submittedAt: expect.any(String) });
  expect(task('draft-1')).toMatchObject({ taskStatus: 'todo', review: true, submittedAt: null });
});

test('milestones, and else parents, become epics in the order of priority and ordinal', async () => {
  const { board, orderOf, epic, sourceIds } = await imported(
    backlog({
      'milestones/m-1 - launch.md': '---\nid: m-1\ntitle: The launch\n---\n\n## Description\n\nOpen the doors.\n',
      'milestones/m-2 - later.md': '---\nid: m-2\ntitle: 日本語\n---\n',
      'tasks/task-1.md': backlogTask('task-1', 'milestone: m-1\npriority: low'),
      'tasks/task-2.md': backlogTask('task-2', 'milestone: the launch\npriority: high\nordinal: 2000'),
      'tasks/task-3.md': backlogTask('task-3', 'milestone: m-1\npriority: high\nordinal: 500\nparent_task_id: task-4'),
      'tasks/task-4.md': '---\nid: task-4\ntitle: Launch\npriority: high\n---\nThe plan.',
      'tasks/task-4.1.md': backlogTask('task-4.1', 'parent_task_id: task-4'),
      'tasks/task-5.md': backlogTask('task-5'),
      'tasks/task-6.md': backlogTask('task-6', 'priority: medium'),
    }),
  );
  expect([...board.epics.keys()]).toEqual(['EPIC', 'LAUNCH', 'LAUNCH-2']);
  expect(epic('LAUNCH')).toMatchObject({ name: 'The launch', body: expect.stringMatching(/^Open the doors\./) });
  expect(orderOf('LAUNCH')).toEqual(['task-3', 'task-2', 'task-1']);
  expect(orderOf('LAUNCH-2')).toEqual(['task-4.1', 'task-4']);
  expect(sourceIds(board.settings.priority)).toEqual(['task-6', 'task-5']);
});

test('references ignore the prefix and zeros, and prefer a live task to its archived twin', async () => {
  const { task, tasks, report } = await imported(
    backlog({
      'config.yml': 'task_prefix: "shop"',
      'tasks/shop-1.md': backlogTask('SHOP-1', 'dependencies: [task-2.1, shop-3, task-9]'),
      'tasks/shop-2.01.md': backlogTask('SHOP-2.01'),
      'archive/tasks/shop-3.md': backlogTask('SHOP-3'),
      'tasks/shop-3.md': backlogTask('SHOP-3'),
      'drafts/draft-9.md': backlogTask('DRAFT-9'),
    }),
  );
  const live = tasks.find((each) => each.source.id === 'SHOP-3' && !each.archivedAt);
  expect(task('SHOP-1').dependsOn).toEqual([task('SHOP-2.01').id, live.id]);
  expect(task('SHOP-1').body).toContain('task-9');
  expect(report).toEqual({
    imported: 5,
    skipped: 0,
    warnings: [expect.stringContaining('task-9 is not in the source'), expect.stringContaining('the same ID')],
  });
});

test('bad files, links and pipes are reported, and the rest go in', async () => {
  const outside = sourceFolder({ 'task-7.md': backlogTask('task-7') });
  const folder = backlog({
    'tasks/readme.md': '# Tasks',
    'tasks/task-1.md': backlogTask('task-1'),
    'tasks/task-2.md': backlogTask('task-2', 'labels: [open'),
    'tasks/task-3.md': Buffer.from(backlogTask('task-3', '', 'café'), 'latin1'),
    'tasks/task-4.md': '---js\nprocess.exit(9)\n---\n',
    'tasks/task-5.md': '',
    'docs/guide.md': '# Guide',
  });
  execaSync('mkfifo', [path.join(folder, 'backlog/tasks/task-6.md')]);
  fs.symlinkSync(path.join(outside, 'task-7.md'), path.join(folder, 'backlog/tasks/task-7.md'));
  fs.symlinkSync(outside, path.join(folder, 'backlog/completed'));
  const { report, board } = await imported(folder);
  expect(report).toMatchObject({ imported: 1, skipped: 6 });
  expect(report.warnings.toSorted()).toEqual(
    [
      /^completed: .*symbolic link/,
      /^docs: Not imported/,
      /^tasks\/readme.md: Not imported/,
      /^tasks\/task-2.md:\d+: .*YAML/,
      /^tasks\/task-3.md:\d+: .*UTF-8/,
      /^tasks\/task-4.md:1: .*must be YAML/,
      /^tasks\/task-5.md: .*no title/,
      /^tasks\/task-6.md: .*not a regular file/,
      /^tasks\/task-7.md: .*symbolic link/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(board.problems).toEqual([]);
});

test("the project's own settings file names the folder, and one bad key spoils no other", async () => {
  const project = sourceFolder({
    'backlog.config.yml': 'backlog_directory: work/\nproject_name: a: b\nstatuses: [New, Shipped]\n',
    'work/tasks/task-1.md': backlogTask('task-1', 'status: Shipped'),
  });
  for (const start of [project, path.join(project, 'work')]) {
    const { tasks, report } = await imported(start);
    expect(tasks).toMatchObject([{ taskStatus: 'done' }]);
    expect(report.warnings).toEqual([expect.stringMatching(/^backlog.config.yml:2: /)]);
  }
});

test('neither the settings nor a link lead out of the project', async () => {
  const outer = sourceFolder({
    'inner/backlog.config.yml': 'backlog_directory: ../backlog',
    'backlog/tasks/task-1.md': backlogTask('task-1'),
  });
  fs.symlinkSync('../backlog', path.join(outer, 'inner/backlog'));
  await expect(imported(path.join(outer, 'inner'))).rejects.toThrow('no board to import');
});

const withStatuses = (config, statuses) =>
  imported(
    backlog({
      'config.yml': config,
      ...Object.fromEntries(
        statuses.map((status, at) => [`tasks/task-${at + 1}.md`, backlogTask(`task-${at + 1}`, `status: "${status}"`)]),
      ),
    }),
  );

test('finished words mean Done, dropped ones archived, and waiting or unknown ones a draft', async () => {
  const words = [
    'Completed',
    '✅ Done',
    'Cancelled',
    'Won’t Do',
    'Parked',
    'Waiting for legal',
    'Frobbing',
    'frobbing',
  ];
  const { tasks, offered, report } = await withStatuses('', words);
  expect(tasks.map(stateOf)).toEqual(['done', 'done', 'archived', 'archived', 'draft', 'draft', 'draft', 'draft']);
  expect(offered).toEqual([]);
  expect(report.warnings).toEqual([expect.stringContaining('"Frobbing" is not understood')]);
});

test.each([
  [['Backlog', 'To Do', 'In Progress', 'Done'], '', ['draft', 'todo', 'doing', 'done']],
  [['Backlog', 'In Progress', 'Done'], '', ['todo', 'doing', 'done']],
  [['To Do', 'In Review', 'Zorb', 'Done', 'Cancelled'], '', ['todo', 'submitted', 'draft', 'done', 'archived']],
  [['Offen', 'Dabei', 'Fertig'], '', ['todo', 'doing', 'done']],
  [['Wishes', 'Agreed', 'In Progress', 'Done'], 'default_status: Agreed', ['draft', 'todo', 'doing', 'done']],
])('the statuses %j %s', async (statuses, more, states) => {
  const { tasks } = await withStatuses(`statuses: ${JSON.stringify(statuses)}\n${more}`, statuses);
  expect(tasks.map(stateOf)).toEqual(states);
});

test('the default status, the priorities and the date format come from the settings', async () => {
  const { task, offered, report } = await imported(
    backlog({
      'config.yml': 'defaultStatus: In Progress\npriorities: [Now, Soon, High]\ndate_format: dd/mm/yyyy hh:mm',
      'tasks/task-1.md': backlogTask('task-1', 'priority: high\ncreated_date: 01/02/2026 9:30'),
      'tasks/task-2.md': backlogTask('task-2', 'priority: NOW\ncreated_date: 2026-01-02'),
    }),
  );
  expect(task('task-1')).toMatchObject({ taskStatus: 'doing', createdAt: '2026-02-01T09:30:00Z' });
  expect(task('task-2').createdAt).toBe('2026-01-02T00:00:00Z');
  expect(offered).toEqual(['task-2', 'task-1']);
  expect(report.warnings).toEqual([]);
});

test('a file with a heading and no frontmatter is a task, with the status that its text gives', async () => {
  const { tasks } = await imported(
    backlog({
      'config.yml': '',
      'tasks/001_search.md': '# Add search\n\n## Acceptance Criteria\n- [ ] It finds',
      'tasks/002_login.md': '# Fix login\n\n**Status:** ✅ Completed (May)',
      'tasks/003_export.md': '# Export\n\n## Status\n\nOn hold',
    }),
  );
  expect(tasks.map((task) => [task.title, stateOf(task), task.acceptance.length])).toEqual([
    ['Add search', 'todo', 1],
    ['Fix login', 'done', 0],
    ['Export', 'draft', 0],
  ]);
});
