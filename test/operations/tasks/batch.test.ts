import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { addTasks } from '../../../source/operations/tasks/batch.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

function shop() {
  const project = boardProject();
  project.writeEpic('API');
  project.writeTask(1);
  return project;
}

const add = async (project, ...args) => (await addTasks(sessionOf(project), ...args)).map(({ task }) => task);

test('items get IDs in their order, and may depend on earlier keys, later keys and tasks', async () => {
  const project = shop();
  const tasks = await add(project, [
    { title: 'Release', dependsOn: ['ui', 'api', 'ui'] },
    { key: 'api', title: 'Endpoint', epicId: 'api', dependsOn: ['#1', 1], acceptance: ['Works'], body: null },
    { key: 'ui', title: 'Field', dependsOn: ['api'], epicId: '' },
  ]);
  expect(tasks).toMatchObject([
    { id: 2, title: 'Release', dependsOn: [4, 3], blockedBy: [4, 3] },
    { id: 3, epicId: 'API', dependsOn: [1], acceptance: [{ id: 'AC-1', text: 'Works' }] },
    { id: 4, epicId: null, dependsOn: [3] },
  ]);
  expect(project.readTask(3)).not.toContain('key');
  expect((await readBoard(project.root)).problems).toEqual([]);
});

test('what is shared replaces a value and adds to a list', async () => {
  const batch = [{ title: 'One', isDraft: false, labels: ['own'], review: true }];
  const shared = { isDraft: true, labels: ['plan'], review: undefined };
  expect(await add(shop(), batch, shared)).toMatchObject([{ isDraft: true, labels: ['own', 'plan'], review: true }]);
});

test("an item that says nothing of review takes the board's default", async () => {
  const batch = [{ title: 'One' }, { title: 'Two', review: false }];
  expect(await add(boardProject({ review: true }), batch)).toMatchObject([{ review: true }, { review: false }]);
});

test('an ID that a task already names is skipped', async () => {
  const project = shop();
  project.writeTask(2, { dependsOn: [3] });
  expect(await add(project, [{ title: 'New', dependsOn: [2] }])).toMatchObject([{ id: 4 }]);
});

test.each([
  [{ title: ' ' }, 'invalid_value', "Item 2: The task's title"],
  ['A title', 'invalid_value', 'Item 2: The task must be an object'],
  [{ title: 'B', desc: 'Words' }, 'invalid_value', 'Item 2 ("B"): The task has the unknown key desc'],
  [{ title: 'B', key: '1' }, 'invalid_value', 'Item 2 ("1"): Item 1 has that key too'],
  [{ title: 'B', dependsOn: ['nope'] }, 'invalid_value', 'Item 2 ("B"): Its dependency "nope" is no key'],
  [{ title: 'B', dependsOn: [1] }, 'invalid_value', 'could be a key or a task ID'],
  [{ title: 'B', dependsOn: [2] }, 'task_not_found', 'Item 2 ("B")'],
  [{ title: 'B', epicId: 'NOPE' }, 'epic_not_found', 'Item 2 ("B")'],
  [
    { title: 'B', key: 'b', dependsOn: ['b'] },
    'dependency_cycle',
    'Item 2 ("b"): Its dependencies close a cycle: b → b',
  ],
  [{ title: 'B', body: 'x'.repeat(2 ** 21) }, 'invalid_value', 'Item 2 ("B"): The file would be larger'],
])('bad item %# refuses the whole batch, and is named', async (item, code, message) => {
  const project = shop();
  const refusal = { code, message: expect.stringContaining(message) };
  await expect(add(project, [{ key: '1', title: 'Good' }, item])).rejects.toMatchObject(refusal);
  expect(fs.readdirSync(`${project.root}/tasks`)).toEqual(['1']);
  expect(fs.readdirSync(project.root, { recursive: true }).join()).not.toContain('writing-');
});
