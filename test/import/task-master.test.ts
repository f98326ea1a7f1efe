import { expect, test } from 'vitest';
import { importedPlan, ticksOf } from '../helpers/sources.ts';

const FILE = '.taskmaster/tasks/tasks.json';
const row = (id, fields = {}) => ({ id, title: `Task ${id}`, status: 'pending', ...fields });

test('each tag is an epic with its own IDs, and subtasks are conditions', async () => {
  const subtasks = [
    { id: 1, title: 'Parse', status: 'done', details: 'By hand.', dependencies: [] },
    { id: 2.2, title: 'Print', status: 'pending', dependencies: [1, '1.4'], parentId: 'undefined' },
    { id: 3, title: 'Fax', status: 'cancelled', description: null },
  ];
  const { task, waits, ready, board, report } = await importedPlan({
    [FILE]: {
      master: {
        tasks: [
          row('1', { priority: 'low', dependencies: null, subtasks: null, details: null }),
          row(2, { description: 'What.', details: 'How.', testStrategy: 'Run it.', subtasks, complexity: 5 }),
          row('3', { priority: 'high' }),
          row(4, { dependencies: ['3', 2.1] }),
        ],
      },
      empty: { tasks: [] },
      app: { tasks: [row(1), row(2, { dependencies: [1] })], metadata: { description: 'Phones' } },
    },
  });
  expect(waits).toEqual({
    'master/1': '',
    'master/2': 'master/1',
    'master/3': '',
    'master/4': 'master/2 master/3',
    'app/1': '',
    'app/2': 'app/1',
  });
  expect(ready).toEqual(['master/3', 'master/1', 'app/1']);
  expect(ticksOf(task['master/2'])).toEqual(['[x] Parse', '[ ] Print']);
  expect(task['master/2'].body).toMatch(
    /^What\..*How\..*Run it\..*2\.1 Parse\n\nBy hand\..*after: 2\.1, 1\.4.*Fax.*cancelled.*complexity: 5/s,
  );
  expect([...board.epics.keys()]).toEqual(['MASTER', 'APP']);
  expect(report).toEqual({ imported: 6, skipped: 0, warnings: [] });
});

test('statuses give lanes, and a file that gains tags is still the same plan', async () => {
  const statuses = ['pending', 'in-progress', 'review', 'done', 'deferred', 'blocked', 'cancelled'];
  const tasks = statuses.map((status, at) => row(at + 1, { status }));
  const { states, project, epic } = await importedPlan({ [FILE]: { tasks, metadata: { projectName: 'Shop' } } });
  expect(epic('MASTER').body).toBe('- project: Shop');
  expect(Object.values(states)).toEqual(['todo', 'doing', 'submitted', 'done', 'draft', 'draft', 'archived']);
  const { report } = await importedPlan({ [FILE]: { master: { tasks: [...tasks, row(8)] } } }, {}, project);
  expect(report).toEqual({ imported: 1, skipped: 7, warnings: [] });
});

test('broken JSON is refused with its line', async () => {
  await expect(importedPlan({ [FILE]: '{"tasks": [\n{"id": 1},\n]}' })).rejects.toThrow(
    /tasks.json:3: It is not valid JSON/,
  );
});

test('a task with no title is refused with its line, since others may depend on it', async () => {
  const text = '{"app": {"tasks": [\n{"id": 1, "title": "One"},\n{"id": 2}\n]}}';
  await expect(importedPlan({ [FILE]: text })).rejects.toThrow('tasks.json:3: This task has no title.');
});
