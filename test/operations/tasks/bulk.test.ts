import { expect, test } from 'vitest';
import { editTasks } from '../../../source/operations/tasks/content.ts';
import { moveTasks } from '../../../source/operations/tasks/lanes.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

test('if one task refuses, none is changed', async () => {
  const project = boardProject();
  project.writeTask(1);
  const file = project.readTask(1);
  const lanes = new Map([1, 2].map((id) => [id, 'doing']));
  await expect(moveTasks(sessionOf(project), lanes)).rejects.toMatchObject({ code: 'task_not_found' });
  await expect(editTasks(sessionOf(project), [1, 2], { addLabels: ['ui'] })).rejects.toThrow('no task 2');
  expect(project.readTask(1)).toBe(file);
});
