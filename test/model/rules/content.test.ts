import { expect, test } from 'vitest';
import { addConditions, removeConditions, tickConditions } from '../../../source/model/rules/conditions.ts';
import { createTask, editTask } from '../../../source/model/rules/content.ts';
import { updatedAt } from '../../../source/model/task.ts';
import { conditions, EARLIER, ids } from '../../helpers/commands.ts';
import { agent, kindsOf, NOW, person, taskWith, verdict } from '../../helpers/rules.ts';

test('two tasks that get one ID have different uids', () => {
  const [first, second] = [1, 2].map(() => createTask(7, agent, { title: 'A task' }));
  expect(first.uid).toMatch(/^[0-9a-f]{16}$/);
  expect(first.uid).not.toBe(second.uid);
});

test('an edit of many fields is one entry, and an edit to the same values is none', () => {
  const edit = { title: 'Another', body: 'Text', addLabels: ['ui', 'ui'], addDependsOn: [2] };
  const edited = editTask(taskWith(), person, edit);
  expect([kindsOf(edited), edited.labels]).toEqual([['edit'], ['ui']]);
  expect(editTask(edited, person, edit)).toBe(edited);
});

test('a new condition is the highest plus one, and removing renumbers none', () => {
  const task = removeConditions(taskWith({ acceptance: conditions(...Array(10).fill(false)).toReversed() }), person, [
    'AC-9',
    'AC-1',
  ]);
  const numbers = ids(addConditions(task, person, ['One', 'Two']).acceptance).map((id) => Number(id.slice(3)));
  expect(numbers).toEqual([10, 8, 7, 6, 5, 4, 3, 2, 11, 12]);
});

test('ticking what is ticked changes nothing, and one unknown condition refuses them all', () => {
  const task = taskWith({ acceptance: conditions(true, false) });
  expect(tickConditions(task, agent, ['AC-1'], true)).toBe(task);
  expect(verdict(tickConditions, task, agent, ['AC-2', 'AC-3'], true)).toBe('invalid_value');
});

test('unreadable conditions are never written over', () => {
  expect(verdict(addConditions, taskWith({ acceptanceError: true }), person, ['More'])).toBe('file_invalid');
});

test('updatedAt is the latest of the times and the history', () => {
  const entry = (at) => ({ at, reason: 'A note' });
  expect(updatedAt(taskWith())).toBeNull();
  expect(updatedAt(taskWith({ createdAt: EARLIER, history: [entry(NOW), entry(EARLIER)] }))).toBe(NOW);
  expect(updatedAt(taskWith({ archivedAt: NOW, history: [entry(EARLIER)] }))).toBe(NOW);
});

test('a label is not added again in another case, but can be respelled', () => {
  const task = taskWith({ labels: ['UI'] });
  expect(editTask(task, person, { addLabels: ['ui'] })).toBe(task);
  expect(editTask(task, person, { addLabels: ['ui'], removeLabels: ['UI'] }).labels).toEqual(['ui']);
});
