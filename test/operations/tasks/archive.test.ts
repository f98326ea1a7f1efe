// Archiving or removing unfinished work must not hand its dependents to agents.
import { expect, test } from 'vitest';
import { followIds } from '../../../source/merge/board/references.ts';
import { claimTask } from '../../../source/operations/claims/claims.ts';
import { archiveTasks, removeTask, restoreTasks } from '../../../source/operations/tasks/archive.ts';
import { editTask } from '../../../source/operations/tasks/content.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { BROKEN_TASK, boardFiles, ids, writeTasks } from '../../helpers/commands.ts';
import { boardProject, PERSON, sessionOf } from '../../helpers/project.ts';
import { mount } from '../../tui/harness.tsx';

function boardOf(tasks) {
  const project = writeTasks(boardProject(), tasks);
  const drafts = async () => ids([...(await readBoard(project.root)).tasks.values()].filter((task) => task.isDraft));
  return { ...project, session: sessionOf(project), agent: sessionOf(project, 'ai', 'bot'), drafts };
}

test('archive makes drafts of the open dependents and names them, and restore releases just those', async () => {
  const needs = { dependsOn: [1] };
  const project = boardOf({
    1: {},
    2: needs,
    3: { ...needs, isDraft: true },
    4: { ...needs, taskStatus: 'done' },
    5: { dependsOn: [2] },
  });
  expect(await project.json('archive', 1)).toEqual({ tasks: [expect.objectContaining({ id: 1 })], drafted: [2] });
  expect(await project.drafts()).toEqual([2, 3]);
  expect(await claimTask(project.agent)).toBeUndefined();

  await editTask(project.session, 2, { title: 'Renamed', isDraft: true });
  expect(await project.json('restore', 1, ...PERSON)).toMatchObject({ tasks: [{ id: 1 }], released: [2] });
  expect(await project.drafts()).toEqual([3]);
  expect(await project.text('archive', 1)).toMatch(/`agboard edit 2 --no-draft`.*\n {2}#2 Renamed$/m);
});

test('a finished task takes no dependent with it', async () => {
  const project = boardOf({ 1: { taskStatus: 'done' }, 2: { taskStatus: 'done' }, 3: { dependsOn: [1, 2] } });
  await archiveTasks(project.session, [1]);
  await removeTask(project.session, 2);
  expect(await project.drafts()).toEqual([]);
});

test('a draft waits for the last of its dependencies, and for a person if one of them is removed', async () => {
  const project = boardOf({ 1: {}, 2: {}, 3: { dependsOn: [1, 2] } });
  const { session } = project;
  for (const id of [1, 2]) await archiveTasks(session, [id]);
  await restoreTasks(session, [1]);
  expect(await project.drafts()).toEqual([3]);
  await restoreTasks(session, [2]);
  expect(await project.drafts()).toEqual([]);

  await archiveTasks(session, [1, 2]);
  await removeTask(session, 1);
  await restoreTasks(session, [2]);
  expect(await project.drafts()).toEqual([3]);
});

test('a draft that a person has released and made again is theirs', async () => {
  const project = boardOf({ 1: {}, 2: { dependsOn: [1] } });
  await archiveTasks(project.session, [1]);
  for (const isDraft of [false, true]) await editTask(project.session, 2, { isDraft });
  await restoreTasks(project.session, [1]);
  expect(await project.drafts()).toEqual([2]);
});

test('of a chain that was archived together, a later task comes back alone only as a draft', async () => {
  const project = boardOf({ 1: {}, 2: { dependsOn: [1] } });
  for (const turns of [[[1, 2]], [[2], [1]]]) {
    expect(await archiveTasks(project.session, [1, 2])).toHaveLength(2);
    await restoreTasks(project.session, turns[0]);
    expect(await project.drafts()).toEqual(turns[1] ? [2] : []);
    if (turns[1]) await restoreTasks(project.session, turns[1]);
    expect(await project.drafts()).toEqual([]);
  }
});

test('rm makes drafts too, also where the file was unreadable', async () => {
  const project = boardOf({ 1: {}, 2: { dependsOn: [1] }, 4: { dependsOn: [3] } });
  project.write('tasks/3/TASK.md', BROKEN_TASK);
  expect(await project.json('rm', 1, '--yes', ...PERSON)).toEqual({ removed: 1, drafted: [2] });
  const asked = [];
  await removeTask(project.session, 3, async (_, dependents) => void asked.push(...dependents));
  expect([asked, await project.drafts()]).toEqual([[4], [2, 4]]);
});

test('rm names the new drafts, and does not say that they still wait', async () => {
  const { stdout } = await boardOf({ 1: {}, 2: { dependsOn: [1] } }).run(['rm', 1, '--yes', ...PERSON]);
  expect(stdout.trim().split('\n').at(-1)).toBe('  #2 Task 2');
});

test("an agent can't end another's claim by archiving its dependency, and nothing changes", async () => {
  const project = boardOf({ 1: {}, 2: { dependsOn: [1], taskStatus: 'doing', claimedBy: 'other' } });
  const before = boardFiles(project.root);
  await expect(archiveTasks(project.agent, [1])).rejects.toMatchObject({ code: 'task_claimed' });
  expect(boardFiles(project.root)).toEqual(before);
});

test('a renumbering carries the reason for a draft along', () => {
  const project = boardOf({ 2: { isDraft: true, draftFor: [1], dependsOn: [1] } });
  expect(followIds('tasks/2/TASK.md', project.readTask(2), new Map([[1, 7]]))).toContain('draftFor: [7]');
});

test('the board asks first, and both undo and restore bring the dependents back', async () => {
  const project = boardOf({ 1: {}, 2: { dependsOn: [1] } });
  const board = await mount(project);
  expect(await board.press('x')).toMatch(/Archive unfinished work[\s\S]*drafts[\s\S]*#2 Task 2/);
  await board.press('n');
  expect((await board.task(1)).archivedAt).toBeNull();
  expect(await board.press('x', 'y')).toContain('Archived task 1 and made a draft of #2.');
  expect(await board.press('u')).toContain('Undone: Archived task 1 and made a draft of #2.');
  expect(await board.task(2)).toMatchObject({ isDraft: false, draftFor: [], blockedBy: [1] });
  expect(await board.press('x', 'y', 'Ar')).toContain('Restored task 1 and released #2.');
});
