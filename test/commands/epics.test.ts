import { expect, test } from 'vitest';
import { EARLIER, expectRefused, ids, writeTasks } from '../helpers/commands.ts';
import { boardProject, PERSON } from '../helpers/project.ts';

const NO_TASKS = { todo: 0, doing: 0, done: 0, archived: 0 };

function withEpic() {
  const project = boardProject({ epicOrder: ['WEB'] });
  project.writeEpic('API', {}, '# Public API\n\nThe plan.');
  project.writeEpic('WEB');
  const member = (fields) => ({ epicId: 'API', ...fields });
  return writeTasks(project, {
    1: member(),
    2: member(),
    3: member({ taskStatus: 'doing' }),
    4: member({ taskStatus: 'done' }),
    5: member({ taskStatus: 'done', archivedAt: EARLIER }),
  });
}

test('epic add uppercases the ID and takes every flag', async () => {
  const project = boardProject();
  const flags = ['--name', 'New checkout', '--color', '#10A37F', '--document', 'The plan.', '--priority', '3,1,2'];
  const added = await project.json('epic', 'add', 'checkout-2', ...flags);
  expect(added).toEqual({
    epic: {
      id: 'CHECKOUT-2',
      name: 'New checkout',
      color: '#10A37F',
      body: 'The plan.',
      priority: [3, 1, 2],
      priorityError: false,
      counts: NO_TASKS,
    },
  });
  expect(await project.json('epic', 'show', 'checkout-2')).toEqual(added);
});

test('an epic is named by its first heading, else its ID, and has a colour from its ID', async () => {
  const { epics } = await withEpic().json('epic', 'ls');
  expect(epics).toMatchObject([
    { id: 'WEB', name: 'WEB', color: expect.stringMatching(/^#[0-9A-F]{6}$/), counts: NO_TASKS },
    { id: 'API', name: 'Public API', counts: { todo: 2, doing: 1, done: 1, archived: 1 } },
  ]);
  expect((await boardProject().json('epic', 'add', 'WEB')).epic).toEqual(epics[0]);
});

test('epic edit changes only what it is given, and --priority orders the work', async () => {
  const project = withEpic();
  const { epic } = await project.json('epic', 'edit', 'api', '--priority', '3, #2', '--color', '#000000');
  expect(epic).toMatchObject({
    name: 'Public API',
    body: '# Public API\n\nThe plan.',
    color: '#000000',
    priority: [3, 2],
  });
  expect(ids((await project.json('progress')).epics[0].tasks)).toEqual([3, 2, 1]);
  const edited = await project.json(
    'epic',
    'edit',
    'API',
    '--name',
    'Renamed',
    '--document',
    'New plan.',
    '--priority',
    '',
  );
  expect(edited.epic).toEqual({ ...epic, name: 'Renamed', body: 'New plan.', priority: [] });
});

test('epic edit --priority mends a bad priority', async () => {
  const project = boardProject();
  project.writeEpic('API', { priority: [1, 1] });
  await project.json('epic', 'edit', 'API', '--priority', '');
  expect((await project.json('epic', 'show', 'API')).epic).toMatchObject({ priority: [], priorityError: false });
});

test('epic ls and epic show have a text form', async () => {
  expect(await withEpic().text('epic', 'ls')).toBe(`WEB  WEB         0 todo · 0 doing · 0 done
API  Public API  2 todo · 1 doing · 1 done · 1 archived`);
  expect(await withEpic().text('epic', 'show', 'API')).toMatch(
    /^API Public API .*The plan\.\n\n {2}1 {2}Todo {3}Task 1\n.*archived$/s,
  );
});

test('a person can remove an epic that has no tasks', async () => {
  const project = withEpic();
  await expectRefused(project, 'human_only', 1, ['epic', 'rm', 'WEB']);
  expect((await project.json('epic', 'rm', 'web', ...PERSON)).epic.id).toBe('WEB');
  await expectRefused(project, 'epic_not_found', 1, ['epic', 'show', 'WEB'], ['epic', 'edit', 'WEB', '--name', 'A']);
});

test('bad values are refused', async () => {
  const edits = [
    ['--color', 'red'],
    ['--priority', '1,1'],
    ['--priority', '1,soon'],
    ['--name', ''],
  ];
  await expectRefused(
    withEpic(),
    'invalid_value',
    2,
    ['epic', 'add', '2FA'],
    ...edits.map((flags) => ['epic', 'edit', 'API', ...flags]),
  );
  await expectRefused(withEpic(), 'invalid_argument', 2, ['epic', 'edit', 'API']);
});
