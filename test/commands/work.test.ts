import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { asking, conditions, expectRefused, TIME, writeTasks } from '../helpers/commands.ts';
import { boardProject, PERSON, writeFile } from '../helpers/project.ts';

test('a task goes through work, review, sending back and approval', async () => {
  const project = writeTasks(boardProject(), { 1: { review: true, acceptance: conditions(false) } });
  expect(await project.text('mv', 1, 'doing', '--reason', 'Starting')).toBe('#1 Task 1  [Doing · 0/1]');
  expect(await project.text('state', 1, 'running', '--reason', 'On it')).toBe('#1 Task 1  [Doing · running · 0/1]');
  expect(await project.text('ac', 'check', 1, 1)).toBe(
    '#1 Task 1  [Doing · needs review · 1/1]\n  [x] AC-1 Condition 1',
  );
  expect((await project.json('send-back', 1, '--reason', 'Lowercase too', ...PERSON)).task).toMatchObject({
    submittedAt: null,
    acceptance: [{ done: true }, { text: 'Lowercase too', done: false }],
  });
  expect((await project.json('ac', 'check', 1, 'AC-2')).task.submittedAt).toEqual(TIME);
  const { task } = await project.json('mv', 1, 'done', ...PERSON);
  expect(task.taskStatus).toBe('done');
  expect(task.history.map(({ kind }) => kind).join(' ')).toBe('move state ac submit send-back ac submit move');
  expect(task.history.slice(0, 2).map(({ reason }) => reason)).toEqual(['Starting', 'On it']);
});

test('the ac commands take several conditions at once, as AC-2 or 2', async () => {
  const project = writeTasks(boardProject(), { 1: {} });
  const ac = async (word, ...args) =>
    (await project.json('ac', word, 1, ...args)).task.acceptance
      .map(({ id, done }) => `${id}${done ? '✓' : ''}`)
      .join(' ');
  expect(await ac('add', 'One', 'Two', 'Three', 'Four')).toBe('AC-1 AC-2 AC-3 AC-4');
  expect(await ac('check', 'AC-1', 2, 3)).toBe('AC-1✓ AC-2✓ AC-3✓ AC-4');
  expect(await ac('uncheck', '1,AC-3')).toBe('AC-1 AC-2✓ AC-3 AC-4');
  expect(await ac('rm', 1, 'AC-3')).toBe('AC-2✓ AC-4');
  await expectRefused(
    project,
    'invalid_value',
    2,
    ['ac', 'check', 1, 4, 9],
    ['ac', 'rm', 1, 'last'],
    ['ac', 'add', 1, 'Good', ''],
  );
});

test('history add needs its note, and adds an entry without a kind', async () => {
  const project = writeTasks(boardProject(), { 1: {} });
  await expectRefused(project, 'invalid_argument', 2, ['history', 'add', 1]);
  const { task } = await project.json('history', 'add', 1, '--reason', 'The parser works', '--as', 'builder');
  expect(task.history).toEqual([{ at: TIME, actor: 'ai', by: 'builder', reason: 'The parser works' }]);
});

test('answer and the waits have a text form', async () => {
  const project = writeTasks(boardProject(), { 1: asking() });
  expect(await project.text('wait', '--until', 'task', '--idle-timeout', 1)).toBe('No task became ready in 1 s.');
  const answered = '#1 Task 1  [Todo]\nAnswer: Drop them — All of them';
  expect(await project.text('answer', 1, 'drop', '--text', 'All of them')).toBe(answered);
  expect(await project.text('wait', '--until', 'answer', '--task', '#1')).toBe(answered);
  expect(await project.text('wait', '--until', 'task', '--idle-timeout', 1)).toContain('tasks/1/TASK.md');
});

test('an attachment is copied into assets/, and never over another', async () => {
  const project = writeTasks(boardProject(), { 1: {} });
  const assets = path.join(project.root, 'tasks/1/assets');
  const bytes = Buffer.from([0, 255, 13, 10]);
  writeFile(path.join(project.folder, 'shot.png'), bytes);
  writeFile(path.join(project.folder, 'other/shot.png'), 'other');
  expect(await project.text('attachment', 'ls', 1)).toBe('No attachments.');

  const added = await project.json('attachment', 'add', 1, '--file', 'shot.png', '--file', 'other/shot.png');
  expect(added.attachments).toEqual([
    { name: 'shot-2.png', path: path.join(assets, 'shot-2.png'), bytes: 5 },
    { name: 'shot.png', path: path.join(assets, 'shot.png'), bytes: 4 },
  ]);
  expect(fs.readFileSync(path.join(assets, 'shot.png'))).toEqual(bytes);
  expect(await project.json('attachment', 'ls', 1)).toEqual(added);
  await expectRefused(project, 'invalid_argument', 2, ['attachment', 'add', 1]);
  const [missing] = await expectRefused(project, 'file_error', 1, ['attachment', 'add', 1, '--file', 'gone.png']);
  expect(missing.message).toBe(`There is no file ${path.join(project.folder, 'gone.png')}.`);
  await expectRefused(project, 'task_not_found', 3, ['attachment', 'add', 2, '--file', 'shot.png']);
});
