import { expect, test } from 'vitest';
import { boardNameInput, newTaskInput, reasonInput, validate } from '../../../source/model/requests/inputs.ts';
import { parseConditionId, parseEpicId, parseTaskId } from '../../../source/model/requests/spelling.ts';
import { WIDE } from '../../helpers/commands.ts';

test.each([
  ['title', 200, (title) => validate(newTaskInput, { title }, 'task').title],
  ['name', 50, (name) => validate(boardNameInput, name, 'name')],
  ['reason', 10_000, (reason) => validate(reasonInput, reason, 'reason')],
])('a %s has 1 to %i code points', (name, limit, check) => {
  for (const good of ['x', WIDE.repeat(limit)]) expect(check(good)).toBe(good);
  for (const bad of ['', ' ', 'x'.repeat(limit + 1), WIDE.repeat(limit + 1)]) {
    expect(() => check(bad)).toThrow(`${name} must be text of 1 to ${limit.toLocaleString('en-US')} characters`);
  }
});

test('a title is one line', () => {
  expect(() => validate(newTaskInput, { title: 'One\nTwo' }, 'task')).toThrow('must be one line');
});

test('a bad item of a list is named as a person would name it', () => {
  expect(() => validate(newTaskInput, { title: 'A', acceptance: ['Good', ''] }, 'task')).toThrow(
    "task's condition must",
  );
});

test('a task ID is a positive integer, with or without #', () => {
  expect(['12', '#12'].map(parseTaskId)).toEqual([12, 12]);
  expect(['0', '-1', '1.5', '1e3', '12a', '#', ''].filter(parseTaskId)).toEqual([]);
});

test('an epic ID is up to 64 letters and digits with single hyphens, and is uppercased', () => {
  expect(['api-v2', 'A'.repeat(64)].map(parseEpicId)).toEqual(['API-V2', 'A'.repeat(64)]);
  expect(['A'.repeat(65), '2FA', 'A--B', 'A-', 'A_B', '../X', 'É', ''].filter(parseEpicId)).toEqual([]);
});

test('a condition is AC-2 or 2', () => {
  expect(['AC-2', 'ac-2', '2', 'AC-0', 'two'].map(parseConditionId)).toEqual([
    'AC-2',
    'AC-2',
    'AC-2',
    undefined,
    undefined,
  ]);
});

test.each([
  [{ isDraft: 'yes' }, "The task's isDraft must be true or false."],
  [{ epicId: 7 }, "The task's epicId must be text."],
  [{ labels: 'ui' }, "The task's labels must be a list."],
  [{ labels: [7] }, "The task's label must be text of 1 to 200 characters."],
])('%j is refused in a whole sentence', (fields, message) => {
  expect(() => validate(newTaskInput, { title: 'A task', ...fields }, 'task')).toThrow(message);
});
