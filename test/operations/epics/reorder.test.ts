import { expect, test } from 'vitest';
import { openTasks } from '../../../source/model/order.ts';
import { undo } from '../../../source/operations/editing/undo.ts';
import { editEpic, shiftEpic, shiftTask } from '../../../source/operations/epics.ts';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

function setUp() {
  const project = boardProject();
  for (const id of ['API', 'WEB']) project.writeEpic(id, { name: id });
  for (const id of [1, 3, 4]) project.writeTask(id, { epicId: 'API' });
  project.writeTask(2, { epicId: 'API', taskStatus: 'doing' });
  project.writeTask(5, { epicId: 'WEB' });
  project.writeTask(6, { taskStatus: 'done' });
  for (const id of [7, 8, 9]) project.writeTask(id);
  const order = async () => openTasks(await readBoard(project.root)).map(({ id }) => id);
  return { project, order, person: sessionOf(project) };
}

test('a task passes its neighbour in the same lane and epic', async () => {
  const { person, order } = setUp();
  await shiftTask(person, 1, 1);
  expect(await order()).toEqual([2, 3, 1, 4, 5, 7, 8, 9]);
  await shiftTask(person, 4, -1);
  expect(await order()).toEqual([2, 3, 4, 1, 5, 7, 8, 9]);
});

test('without an epic the order goes into BOARD.md, no longer than it must be', async () => {
  const { person, project } = setUp();
  await shiftTask(person, 8, -1);
  expect((await readBoard(project.root)).settings.priority).toEqual([8, 7]);
});

test.each([
  [1, -1, 'Task 1 is already the first of API in Todo.'],
  [2, 1, 'Task 2 is already the last of API in Doing.'],
  [7, -1, 'Task 7 is already the first without an epic in Todo.'],
  [6, 1, 'Task 6 is Done.'],
  [99, 1, 'There is no task 99.'],
])('task %i is refused direction %i', async (id, direction, message) => {
  await expect(shiftTask(setUp().person, id, direction)).rejects.toThrow(message);
});

test('an order that cannot be read is not overwritten', async () => {
  const { person, project } = setUp();
  project.writeEpic('API', { priority: [3, 'four'] });
  await expect(shiftTask(person, 1, 1)).rejects.toMatchObject({ code: 'file_invalid' });
  expect(project.read('epics/API/EPIC.md')).toContain('four');
});

test('an epic takes its tasks along, and undo brings it back', async () => {
  const { person, order } = setUp();
  const step = await shiftEpic(person, 'web', -1);
  expect(await order()).toEqual([5, 1, 2, 3, 4, 7, 8, 9]);
  await expect(shiftEpic(person, 'WEB', -1)).rejects.toThrow('Epic WEB is already the first.');
  await undo(person, [step]);
  expect(await order()).toEqual([1, 2, 3, 4, 5, 7, 8, 9]);
});

test('undo restores the list, or keeps what was reordered meanwhile', async () => {
  const { person, project, order } = setUp();
  await undo(person, [await shiftTask(person, 1, 1)]);
  expect((await readBoard(project.root)).epics.get('API').priority).toEqual([]);

  const step = await shiftTask(person, 1, 1);
  await editEpic(person, 'API', { priority: [4, 2, 3, 1] });
  await undo(person, [step]);
  expect((await order()).slice(0, 4)).toEqual([4, 2, 1, 3]);
  await expect(undo(person, [step])).rejects.toThrow("That can't be undone.");
});
