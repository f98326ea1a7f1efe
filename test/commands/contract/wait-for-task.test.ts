import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  asking,
  BROKEN_TASK,
  boardFiles,
  conditions,
  EARLIER,
  expectRefused,
  startWaiting,
  writeTasks,
} from '../../helpers/commands.ts';
import { boardProject, emptyProject, PERSON, PROJECT_ID } from '../../helpers/project.ts';

const untilTask = (seconds) => ['wait', '--until', 'task', '--idle-timeout', seconds];
const LONGEST = untilTask(86_400);

const NOT_FOR_THIS_AGENT = {
  1: { assignee: 'human' },
  2: { taskStatus: 'done' },
  3: { taskStatus: 'doing', agentStatus: 'running' },
  4: asking(),
  5: { isDraft: true },
  6: { dependsOn: [1] },
  7: { taskStatus: 'doing', review: true, submittedAt: EARLIER },
  8: { acceptance: conditions(true) },
  9: { taskStatus: 'doing', claimedBy: 'another' },
  10: { archivedAt: EARLIER },
};

test("gives the whole of the first task in the table's order, and claims and edits nothing", async () => {
  const project = boardProject({ epicOrder: ['DESIGN'] });
  project.writeEpic('API');
  project.writeEpic('DESIGN', { priority: [4, 3] });
  writeTasks(project, { 1: {}, 2: { epicId: 'API' }, 3: { epicId: 'DESIGN' } });
  project.writeTask(4, { epicId: 'DESIGN', taskStatus: 'doing' }, 'A body.');
  const before = boardFiles(project.root);

  expect(await project.json(...LONGEST)).toEqual({
    kind: 'task',
    projectId: PROJECT_ID,
    cursor: (await project.json('progress')).cursor,
    task: (await project.json('show', 4)).task,
    taskPath: path.join(project.root, 'tasks/4/TASK.md'),
    documentPath: path.join(project.root, 'epics/DESIGN/EPIC.md'),
  });
  expect(boardFiles(project.root)).toEqual(before);
});

test('skips every task that is not for this agent, and has no documentPath without an epic', async () => {
  const project = writeTasks(boardProject(), {
    ...NOT_FOR_THIS_AGENT,
    11: { epicId: 'GONE', dependsOn: [2, 8, 10, 99] },
  });
  const offer = await project.json(...untilTask(1), '--as', 'builder');
  expect(offer.task.id).toBe(11);
  expect(offer).not.toHaveProperty('documentPath');
});

test("offers this agent's own claim first", async () => {
  const project = writeTasks(boardProject(), { 1: {}, 2: { taskStatus: 'doing', claimedBy: 'builder' } });
  expect((await project.json(...LONGEST, '--as', 'builder')).task.id).toBe(2);
  expect((await project.json(...LONGEST, '--as', 'another')).task.id).toBe(1);
});

test('gives idle_timeout with exit code 0, and finishes no ticked task', async () => {
  const project = writeTasks(boardProject(), NOT_FOR_THIS_AGENT);
  const before = boardFiles(project.root);
  expect(await project.json(...untilTask(1))).toEqual({
    kind: 'idle_timeout',
    projectId: PROJECT_ID,
    idleTimeoutSeconds: 1,
  });
  expect(boardFiles(project.root)).toEqual(before);
});

test('is woken by a new task, and by an old one that becomes ready', async () => {
  const changes = [
    [['add', 'New work'], 11],
    [['mv', 1, 'done'], 6],
    [['edit', 5, '--no-draft'], 5],
    [['answer', 4, 'keep'], 4],
  ];
  await Promise.all(
    changes.map(async ([args, id]) => {
      const project = writeTasks(boardProject(), NOT_FOR_THIS_AGENT);
      const { outcome } = await startWaiting(project, [...LONGEST, '--json']);
      await project.json(...args, ...PERSON);
      expect(await outcome()).toMatchObject({ kind: 'task', task: { id }, exitCode: 0 });
    }),
  );
});

test('is not extended by other changes', async () => {
  const project = boardProject();
  let edits = 0;
  const editing = setInterval(() => project.writeEpic('API', { name: `Edit ${edits++}` }), 200);
  onTestFinished(() => clearInterval(editing));
  expect(await project.json(...untilTask(2))).toMatchObject({ kind: 'idle_timeout', idleTimeoutSeconds: 2 });
});

test('needs --idle-timeout, as a whole number from 1 to 86,400', async () => {
  const project = writeTasks(boardProject(), { 1: {} });
  const bad = [0, 86_401, -1, 1.5, '1e2', ''].map(untilTask);
  const others = [['wait'], ['wait', '--until', 'task'], ['wait', '--until', 'noon'], [...LONGEST, '--timeout', 5]];
  await expectRefused(project, 'invalid_argument', 2, ...bad, ...others);
});

test('never calls a missing project or a broken board idle', async () => {
  expect(await emptyProject().error(...untilTask(1))).toMatchObject({ code: 'folder_unbound', exitCode: 4 });
  await expectRefused(boardProject(), 'project_not_found', 4, [...untilTask(1), '--project', 'nowhere']);
  await expectRefused(boardProject({ name: '' }), 'board_unavailable', 1, untilTask(1));

  const project = writeTasks(boardProject(), NOT_FOR_THIS_AGENT);
  const { outcome } = await startWaiting(project, [...LONGEST, '--json']);
  fs.rmSync(project.root, { recursive: true, maxRetries: 5 });
  expect(await outcome()).toMatchObject({ code: 'project_not_found', exitCode: 4 });
});

test('names an unreadable file when time runs out, but hands out the other tasks', async () => {
  const project = boardProject();
  project.write('tasks/3/TASK.md', BROKEN_TASK);
  const [{ message }] = await expectRefused(project, 'board_unavailable', 1, untilTask(1));
  expect(message).toContain('tasks/3/TASK.md');
  project.writeTask(4);
  expect((await project.json(...untilTask(1))).task.id).toBe(4);
});

test('goes on waiting while a file is unreadable, and takes the task once it is mended', async () => {
  const project = boardProject();
  project.write('tasks/3/TASK.md', BROKEN_TASK);
  const { outcome } = await startWaiting(project, [...LONGEST, '--json']);
  project.writeTask(3);
  expect(await outcome()).toMatchObject({ kind: 'task', task: { id: 3 } });
});

test('changes nothing when it is interrupted', async () => {
  const project = writeTasks(boardProject(), NOT_FOR_THIS_AGENT);
  const before = boardFiles(project.root);
  const { child } = await startWaiting(project, [...LONGEST, '--json']);
  child.kill('SIGINT');
  expect(await child).toMatchObject({ stdout: '', failed: true, timedOut: false });
  expect(boardFiles(project.root)).toEqual(before);
});

test('never calls open tasks that wait for each other idle, but a cycle through a Done task hides nothing', async () => {
  const project = writeTasks(boardProject(), { 1: { dependsOn: [2] }, 2: { dependsOn: [1], assignee: 'human' } });
  const [{ message }] = await expectRefused(project, 'board_unavailable', 1, untilTask(1));
  expect(message).toContain('2 → 1 → 2');
  project.writeTask(1, { dependsOn: [2], taskStatus: 'done' });
  expect(await project.json(...untilTask(1))).toMatchObject({ kind: 'idle_timeout' });
});
