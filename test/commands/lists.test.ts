import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import {
  asking,
  BROKEN_TASK,
  boardFiles,
  conditions,
  EARLIER,
  expectRefused,
  ids,
  writeTasks,
} from '../helpers/commands.ts';
import { boardProject, COMMAND, scratchFolder } from '../helpers/project.ts';

function shop() {
  const project = boardProject({ priority: [5] });
  project.writeEpic('API', { name: 'Public API' });
  return writeTasks(project, {
    1: {
      title: '注文を移行',
      epicId: 'API',
      labels: ['db', 'urgent'],
      acceptance: conditions(true, false),
      createdAt: EARLIER,
    },
    2: { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'builder', labels: ['db'] },
    3: { taskStatus: 'doing', ...asking() },
    4: { assignee: 'human' },
    5: { dependsOn: [1] },
    6: { archivedAt: EARLIER },
    10: { taskStatus: 'done', epicId: 'API' },
  });
}

const SHOP_AS_TEXT = `Todo (3)
  1  API  注文を移行  1/2 +db +urgent
  5       Task 5      waits for 1
  4       Task 4      for a person

Doing (2)
  2       Task 2      running · claimed by builder +db
  3       Task 3      needs an answer

Done (1)
 10  API  Task 10`;

const FIRST_ROW = {
  id: 1,
  title: '注文を移行',
  assignee: 'ai',
  epicId: 'API',
  taskStatus: 'todo',
  agentStatus: 'idle',
  isDraft: false,
  labels: ['db', 'urgent'],
  blockedBy: [],
  claimedBy: null,
  acceptance: { done: 1, total: 2 },
  updatedAt: EARLIER,
};

describe('ls', () => {
  test('gives rows with exactly their keys, lane by lane', async () => {
    const listed = await shop().json('ls');
    expect([Object.keys(listed), ids(listed.tasks), listed.tasks[0]]).toEqual([
      ['tasks', 'problems'],
      [1, 5, 4, 2, 3, 10],
      FIRST_ROW,
    ]);
  });

  test.each([
    ['--column done', [10]],
    ['--state pending', [3]],
    ['--epic api', [1, 10]],
    ['--label db --label urgent', [1]],
    ['--label db --column doing', [2]],
    ['--label DB --column doing', [2]],
    ['--assignee human', [4]],
    ['--ready', [1]],
    ['--archived', [6]],
  ])('%s', async (flags, expected) => {
    expect(ids((await shop().json('ls', ...flags.split(' '))).tasks)).toEqual(expected);
  });

  test('refuses a filter that can match nothing', async () => {
    await expectRefused(shop(), 'invalid_value', 2, ['ls', '--column', 'later'], ['ls', '--state', 'busy']);
    await expectRefused(shop(), 'epic_not_found', 1, ['ls', '--epic', 'GONE']);
  });

  test('aligns text by its width, as `agboard` alone does without a terminal', async () => {
    expect([await shop().text('ls'), await shop().text()]).toEqual([SHOP_AS_TEXT, SHOP_AS_TEXT]);
  });

  test('says how to begin on an empty board', async () => {
    expect(await boardProject().text('ls')).toContain('agboard add');
  });

  test('cuts no list, and names a file that it had to leave out', async () => {
    const project = boardProject();
    for (let id = 1; id <= 250; id++) project.writeTask(id, { taskStatus: 'done' });
    project.write('tasks/251/TASK.md', BROKEN_TASK);
    const text = await project.text('ls');
    expect(text.match(/Task \d+$/gm)).toHaveLength(250);
    expect(text).toContain('tasks/251/TASK.md:2: error:');
    expect((await project.json('ls')).problems).toMatchObject([
      { file: 'tasks/251/TASK.md', line: 2, severity: 'error' },
    ]);
  });
});

describe('search', () => {
  test('looks in titles, bodies, conditions and history, and shows the line', async () => {
    const project = writeTasks(boardProject(), {
      1: { title: 'Check the COUPON' },
      3: { acceptance: [{ id: 'AC-1', text: 'A used coupon is refused', done: false }] },
      4: { history: [{ at: EARLIER, reason: 'First\nCoupons work' }], archivedAt: EARLIER },
      5: { coupon: 'A key of my own is not searched' },
    });
    project.writeTask(2, {}, 'First line\n\nFull-width ｃｏｕｐｏｎ\nLast line');
    expect((await project.json('search', 'coupon')).tasks.map(({ id, match }) => [id, match])).toEqual([
      [1, 'Check the COUPON'],
      [2, 'Full-width ｃｏｕｐｏｎ'],
      [3, 'A used coupon is refused'],
      [4, 'Coupons work'],
    ]);
    expect(await project.text('search', 'used', 'coupon')).toBe(
      '  3  Todo  Task 3  0/1\n     A used coupon is refused',
    );
  });

  test('finds any script, and takes no pattern', async () => {
    expect(await shop().json('search', '移行')).toEqual({ tasks: [{ ...FIRST_ROW, match: '注文を移行' }] });
    expect(await shop().text('search', '.*')).toBe('No task matches.');
  });
});

test('progress and snapshot have a text form', async () => {
  expect(await shop().text('progress', '--include-pending', '--include-done', 1)).toBe(`API Public API (1)
  1  Todo   注文を移行  1/2 +db +urgent

No epic (3)
  5  Todo   Task 5      waits for 1
  2  Doing  Task 2      running · claimed by builder +db
  4  Todo   Task 4      for a person

Waiting for an answer (1)
  3  Doing  Task 3      needs an answer
     Keep the old orders?

Finished lately (1)
 10  Done   Task 10`);
  expect(await shop().text('progress')).toMatch(/\n\nWaiting for an answer: 1 task\. See --include-pending\.$/);
  expect(await shop().text('snapshot')).toMatch(/^shop\nCursor: f1:.*\n\nAPI Public API .*#10 Task 10 {2}\[Done\]$/s);
});

test('doctor exits 1 for an error, and 0 for a warning', async () => {
  const project = writeTasks(boardProject(), { 1: { epicId: 'GONE' } });
  expect((await project.json('doctor')).problems).toContainEqual({
    file: 'tasks/1/TASK.md',
    line: 3,
    field: 'epicId',
    severity: 'warning',
    reason: expect.stringContaining('agboard epic add GONE'),
  });
  project.write('tasks/2/TASK.md', BROKEN_TASK);
  expect(await project.run(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('tasks/2/TASK.md:2: error:'),
  });
});

test('no reading command writes a board file, even with a task about to finish', async () => {
  const project = writeTasks(shop(), { 7: { acceptance: conditions(true) } });
  const before = boardFiles(project.root);
  const lines = ['ls', 'show 7', 'search task', 'progress', 'snapshot', 'doctor', 'epic show API', 'attachment ls 7'];
  await Promise.all(lines.map((line) => project.json(...line.split(' '))));
  expect(boardFiles(project.root)).toEqual(before);
});

test('a list of an unchanged board loads no YAML parser', async () => {
  const project = writeTasks(boardProject(), { 1: {} });
  const dist = path.dirname(COMMAND);
  const isParser = (file) => file.endsWith('.cjs') && fs.readFileSync(file, 'utf8').includes('tag:yaml.org,2002');
  const copy = path.join(scratchFolder(), 'dist');
  fs.cpSync(dist, copy, { recursive: true, filter: (file) => !isParser(file) });
  const run = (...args) =>
    execa(process.execPath, [path.join(copy, path.basename(COMMAND)), ...args], {
      cwd: project.folder,
      env: project.env,
    });
  await expect(run('ls')).rejects.toThrow();
  await project.json('ls');
  for (const args of [['ls'], ['progress', '--json']]) expect((await run(...args)).stdout).toContain('1');
});
