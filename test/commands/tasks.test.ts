import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { asking, conditions, EARLIER, expectRefused, ids, TIME, WIDE, writeTasks } from '../helpers/commands.ts';
import { boardProject, PERSON } from '../helpers/project.ts';

describe('add', () => {
  test('gives the whole task, with every default filled in, as `show` does', async () => {
    const project = boardProject();
    const { task } = await project.json('add', WIDE.repeat(200), ...PERSON);
    expect(task).toEqual({
      id: 1,
      uid: expect.stringMatching(/^[0-9a-f]{16}$/),
      title: WIDE.repeat(200),
      assignee: 'ai',
      epicId: null,
      taskStatus: 'todo',
      agentStatus: 'idle',
      isDraft: false,
      draftFor: [],
      review: false,
      submittedAt: null,
      labels: [],
      dependsOn: [],
      claimedBy: null,
      branch: null,
      pullRequest: null,
      landed: null,
      runs: [],
      nextConditionId: null,
      acceptance: [],
      pendingRequestId: null,
      pendingRequest: null,
      requestAnswers: [],
      history: [{ at: TIME, kind: 'create', actor: 'human', reason: 'Created.' }],
      createdAt: TIME,
      startedAt: null,
      taskStatusChangedAt: null,
      archivedAt: null,
      onboardingSample: null,
      owner: null,
      source: null,
      plan: null,
      body: '',
      acceptanceError: false,
      blockedBy: [],
      updatedAt: task.createdAt,
    });
    expect(await project.json('show', '#1')).toEqual({
      task,
      stage: 'ready',
      taskPath: path.join(project.root, 'tasks/1/TASK.md'),
    });
  });

  test('takes every flag', async () => {
    const project = writeTasks(boardProject(), { 1: {}, 2: { taskStatus: 'done' }, 3: {} });
    project.writeEpic('API');
    const flags = '--desc Body --assignee human --epic api --draft --review --ac One --ac Two --label a --label b';
    const { task } = await project.json(
      'add',
      'A title',
      ...flags.split(' '),
      '--depends-on',
      '#1',
      '--depends-on',
      '2,3',
    );
    expect(task).toMatchObject({
      body: 'Body',
      assignee: 'human',
      epicId: 'API',
      isDraft: true,
      review: true,
      acceptance: [
        { id: 'AC-1', text: 'One', done: false },
        { id: 'AC-2', text: 'Two', done: false },
      ],
      labels: ['a', 'b'],
      dependsOn: [1, 2, 3],
      blockedBy: [1, 3],
    });
  });

  test('refuses bad values, and uses up no ID', async () => {
    const project = boardProject();
    await expectRefused(project, 'invalid_value', 2, ['add', WIDE.repeat(201)], ['add', 'A', '--assignee', 'robot']);
    await expectRefused(project, 'task_not_found', 3, ['add', 'A', '--depends-on', 9]);
    expect(await project.text('add', 'A title', '--ac', 'Works')).toBe('#1 A title  [Todo · 0/1]');
  });
});

test('show prints every part of a task', async () => {
  const project = writeTasks(boardProject(), { 2: {} });
  project.writeEpic('API');
  project.write('tasks/1/assets/log.txt', 'A log');
  const history = [
    { at: EARLIER, actor: 'human', reason: 'Two\nlines' },
    { at: EARLIER, kind: 'ask', actor: 'ai', by: 'builder', reason: 'Keep the old orders?' },
  ];
  const requestAnswers = [{ question: 'Which year?', choiceLabel: '2024', text: 'From May' }];
  const fields = { epicId: 'API', labels: ['ui'], dependsOn: [2], acceptance: conditions(true, false) };
  project.writeTask(1, { ...fields, ...asking(), requestAnswers, history }, 'A body.');
  expect(await project.text('show', 1)).toBe(`#1 Task 1  [Todo · needs an answer · waits for 2 · 1/2]
Epic       API
Labels     ui
Depends on 2
File       ${project.root}/tasks/1/TASK.md

A body.

Conditions
  [x] AC-1 Condition 1
  [ ] AC-2 Condition 2

Attachments
  assets/log.txt

Question
  Keep the old orders?
  drop: Drop them
  keep: Keep and migrate them
  Answer with \`agboard answer 1 CHOICE\`.

Answers
  Which year?
  → 2024 — From May

History
  2026-01-02 03:04 human    Two
    lines
  2026-01-02 03:04 builder  Asked: Keep the old orders?`);
});

describe('edit', () => {
  test('sets, adds and removes, with one history entry each time', async () => {
    const project = writeTasks(boardProject(), { 2: {}, 3: {} });
    project.writeEpic('API');
    project.writeTask(1, { labels: ['old'], dependsOn: [2] }, 'The old body.');
    const edit = async (flags) => (await project.json('edit', 1, ...flags.split(' '), ...PERSON)).task;

    expect(
      await edit('--title New --desc Body --assignee human --epic api --draft --review --label new --depends-on 3'),
    ).toMatchObject({
      title: 'New',
      body: 'Body',
      assignee: 'human',
      epicId: 'API',
      isDraft: true,
      review: true,
      labels: ['old', 'new'],
      dependsOn: [2, 3],
      history: [{ kind: 'edit' }],
    });
    expect(
      await edit('--desc= --clear-epic --no-draft --no-review --remove-label old --remove-depends-on 2'),
    ).toMatchObject({
      title: 'New',
      body: '',
      epicId: null,
      isDraft: false,
      review: false,
      labels: ['new'],
      dependsOn: [3],
      history: [{}, {}],
    });
    expect(await project.text('edit', 1, '--title', 'New')).toBe(
      '#1 New  [Todo · for a person · waits for 3]  (unchanged)',
    );
  });

  test('refuses no flag and contrary flags, and applies no part of a refused edit', async () => {
    const project = writeTasks(boardProject(), { 1: {} });
    const contrary = [['--draft', '--no-draft'], ['--epic', 'A', '--clear-epic'], []].map((flags) => [
      'edit',
      1,
      ...flags,
    ]);
    await expectRefused(project, 'invalid_argument', 2, ...contrary);
    await expectRefused(project, 'epic_not_found', 1, ['edit', 1, '--title', 'New', '--epic', 'GONE']);
  });
});

describe('archive and restore', () => {
  test('take several tasks, all or none', async () => {
    const project = writeTasks(boardProject(), { 1: {}, 2: {} });
    await expectRefused(project, 'task_not_found', 3, ['archive', 1, 9]);
    expect(await project.json('archive', 1, '#2')).toMatchObject({
      tasks: [
        { id: 1, archivedAt: TIME },
        { id: 2, archivedAt: TIME },
      ],
    });
    expect(await project.text('restore', 2, 1, ...PERSON)).toBe('#2 Task 2  [Todo]\n#1 Task 1  [Todo]');
  });

  test('--done-before takes what was finished before that day began', async () => {
    const at = (taskStatusChangedAt, taskStatus = 'done') => ({ taskStatus, taskStatusChangedAt });
    const project = writeTasks(boardProject(), {
      1: at('2026-02-28T23:59:59Z'),
      2: at('2026-03-01T00:00:00Z'),
      3: at(EARLIER, 'doing'),
      4: at(null),
    });
    await expectRefused(project, 'invalid_value', 2, ['archive', '--done-before', '2026-02-30']);
    await expectRefused(project, 'invalid_argument', 2, ['archive'], ['archive', 1, '--done-before', '2026-03-01']);
    expect(ids((await project.json('archive', '--done-before', '2026-03-01', ...PERSON)).tasks)).toEqual([1]);
  });
});

test('rm --yes deletes the folder with its attachments, even that of an unreadable task', async () => {
  const project = writeTasks(boardProject(), { 1: {} });
  project.write('tasks/1/assets/log.txt', 'A log');
  project.write('tasks/2/TASK.md', '');
  expect(await project.json('rm', 1, '--yes', ...PERSON)).toEqual({ removed: 1 });
  expect(await project.text('rm', 2, '--yes', ...PERSON)).toBe('Removed task 2.');
  expect(fs.readdirSync(path.join(project.root, 'tasks'))).toEqual([]);
});
