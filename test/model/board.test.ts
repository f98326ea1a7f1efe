// The rules that span a whole board, on real files and in this process.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readBoard, readProgress } from '../../source/operations/reading/lists.ts';
import { archiveTasks, removeTask } from '../../source/operations/tasks/archive.ts';
import { addNote, addTask } from '../../source/operations/tasks/content.ts';
import { BROKEN_TASK, boardFiles, conditions, writeTasks } from '../helpers/commands.ts';
import { boardProject, emptyProject, PROJECT_ID, sessionOf } from '../helpers/project.ts';

const nextId = async (project) => (await addTask(sessionOf(project), { title: 'New' })).task.id;
const remove = (project, file) => fs.rmSync(path.join(project.root, file), { recursive: true });

describe('a new ID', () => {
  test('is above the highest, archived or unreadable, and BOARD.md stays as it is', async () => {
    const project = writeTasks(boardProject(), { 9: {}, 10: {} });
    const settings = project.read('BOARD.md');
    await archiveTasks(sessionOf(project), [10]);
    expect(await nextId(project)).toBe(11);
    project.write('tasks/20/TASK.md', BROKEN_TASK);
    expect(await nextId(project)).toBe(21);
    expect(project.read('BOARD.md')).toBe(settings);
  });

  test('is never that of a removed task, even without .local', async () => {
    const project = writeTasks(boardProject(), { 1: {}, 2: {}, 3: {} });
    await removeTask(sessionOf(project), 3);
    await removeTask(sessionOf(project), 2);
    remove(project, '.local');
    expect(await nextId(project)).toBe(4);
  });

  test('is not one that this clone has seen on another branch', async () => {
    const project = boardProject();
    expect(await nextId(project)).toBe(1);
    remove(project, 'tasks');
    expect(await nextId(project)).toBe(2);
    project.writeTask(30);
    await readBoard(project.root);
    remove(project, 'tasks/30');
    expect(await nextId(project)).toBe(31);
  });

  test('cannot close a cycle with a task that names it already', async () => {
    const project = writeTasks(boardProject(), { 1: { dependsOn: [2] } });
    await expect(addTask(sessionOf(project), { title: 'New', dependsOn: [1] })).rejects.toThrow('2 → 1 → 2');
  });
});

describe('the version', () => {
  function filledBoard() {
    const project = writeTasks(boardProject(), { 1: {} });
    project.writeEpic('API');
    return project;
  }
  const versionOf = async ({ root }) => (await readBoard(root)).version;

  test('is the same in an identical checkout, and is the end of the cursor', async () => {
    const [project, copy] = [filledBoard(), emptyProject()];
    fs.cpSync(project.root, copy.root, { recursive: true });
    expect((await readProgress(copy.root)).cursor).toBe(`f1:${PROJECT_ID}:${await versionOf(project)}`);
  });

  test.each(['BOARD.md', 'epics/API/EPIC.md', 'tasks/1/TASK.md'])('follows the content of %s', async (file) => {
    const project = filledBoard();
    const [version, content] = [await versionOf(project), project.read(file)];
    project.write(file, `${content}\nMore.\n`);
    expect(await versionOf(project)).not.toBe(version);
    project.write(file, content);
    expect(await versionOf(project)).toBe(version);
  });

  test('follows a task to another ID, and ignores other files', async () => {
    const project = filledBoard();
    const version = await versionOf(project);
    project.write('tasks/1/assets/log.txt', 'A log');
    project.write('prompt.md', 'A template');
    expect(await versionOf(project)).toBe(version);
    fs.renameSync(path.join(project.root, 'tasks/1'), path.join(project.root, 'tasks/2'));
    expect(await versionOf(project)).not.toBe(version);
  });
});

test('a task ticked in its file is finished by the next write, and by no read', async () => {
  const project = writeTasks(boardProject(), {
    1: {},
    2: { acceptance: conditions(true) },
    3: { acceptance: conditions(true), review: true },
  });
  const before = boardFiles(project.root);
  await readProgress(project.root);
  expect(boardFiles(project.root)).toEqual(before);

  await addNote(sessionOf(project, 'ai'), 1, 'About something else');
  const { tasks } = await readBoard(project.root);
  expect(tasks.get(2).taskStatus).toBe('done');
  expect(tasks.get(3)).toMatchObject({ taskStatus: 'doing', submittedAt: expect.any(String) });
});

test('a missing epic or dependency is a warning, and a cycle from an editor is an error', async () => {
  const project = writeTasks(boardProject(), {
    1: { epicId: 'GONE' },
    2: { dependsOn: [99] },
    3: { dependsOn: [4] },
    4: { dependsOn: [3] },
  });
  const { problems, tasks } = await readBoard(project.root);
  expect(problems.map(({ field, severity }) => `${field} ${severity}`)).toEqual([
    'epicId warning',
    'dependsOn warning',
    'dependsOn error',
  ]);
  expect([tasks.size, tasks.get(1).epicId]).toEqual([4, null]);
});
