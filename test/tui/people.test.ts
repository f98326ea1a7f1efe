import { expect, test } from 'vitest';
import { PERSON } from '../helpers/project.ts';
import { newRepository } from '../helpers/repositories.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, minutesAgo, mount } from './harness.tsx';

async function teamBoard(...tasks) {
  const project = await newRepository();
  project.git('config', 'user.name', 'First Tester');
  for (const [index, fields] of tasks.entries()) project.writeTask(index + 1, fields);
  return project;
}

test("commands sign a person's entries, and set and list owners", async () => {
  const project = await teamBoard({ owner: 'Second Tester' }, {});
  const { task } = await project.json('edit', 2, '--owner', 'me', ...PERSON);
  expect(task.owner).toBe('First Tester');
  expect(task.history).toMatchObject([{ actor: 'human', by: 'First Tester', reason: 'Edited owner.' }]);
  expect((await project.json('ls', '--owner', 'second tester')).tasks).toMatchObject([
    { id: 1, owner: 'Second Tester' },
  ]);
  const both = await project.json('edit', '1,2', '--owner', 'me', ...PERSON);
  expect(both.tasks).toMatchObject([{ owner: 'First Tester' }, { owner: 'First Tester' }]);
  project.git('config', 'user.name', 'Renamed Tester');
  const cleared = (await project.json('edit', 2, '--clear-owner', ...PERSON)).task;
  expect([cleared.owner, cleared.history.at(-1).by]).toEqual([null, 'Renamed Tester']);
  expect((await project.error('edit', 2, '--owner', 'human')).code).toBe('invalid_value');
});

test('only your own entries say "you"', async () => {
  const entry = (by, reason) => ({ at: minutesAgo(1), actor: 'human', by, reason });
  const history = [entry('First Tester', 'Mine'), entry('Second Tester', 'Theirs'), entry(undefined, 'Unsigned')];
  const screen = await (await mount(await teamBoard({ history }))).press(KEYS.enter);
  for (const line of ['you Mine', 'Second Tester Theirs', 'a person Unsigned']) expect(screen).toContain(line);
});

test("the Inbox counts what is yours or nobody's, and lists the rest last", async () => {
  const owners = ['Second Tester', 'first tester', null];
  const board = await mount(await teamBoard(...owners.map((owner) => ({ ...asking('Which?'), owner }))));
  expect(board.screen()).toContain('▲ 2 need you');
  expect(await board.press('2')).toMatch(/2 Task 2.*3 Task 3.*1 @Second Tester Task 1/s);
});

test('O sets an owner, which is:mine follows and undo takes back', async () => {
  const board = await mount(
    await teamBoard({}, {}, { assignee: 'human' }, { assignee: 'human', owner: 'Second Tester' }),
  );
  expect(await board.press('O', 'me', KEYS.enter)).toContain('First Tester owns task 1.');
  expect((await board.press('/', 'is:mine', KEYS.enter)).match(/Task \d/g)).toEqual(['Task 1', 'Task 3']);
  await board.press('u');
  expect((await board.task(1)).owner).toBeNull();
});
