import path from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  asking,
  BROKEN_TASK,
  conditions,
  EARLIER,
  expectRefused,
  ids,
  TIME,
  WIDE,
  writeTasks,
} from '../../helpers/commands.ts';
import { boardProject, PROJECT_ID } from '../../helpers/project.ts';

const rowOf = (project, id, fields = {}) => ({
  id,
  title: `Task ${id}`,
  assignee: 'ai',
  taskStatus: 'todo',
  agentStatus: 'idle',
  isDraft: false,
  acceptance: { done: 0, total: 0 },
  acceptanceError: false,
  taskPath: path.join(project.root, `tasks/${id}/TASK.md`),
  ...fields,
});

describe('the progress table', () => {
  test('has exactly its keys: no body, no history, and nothing that was not asked for', async () => {
    const project = boardProject();
    project.writeEpic('CHECKOUT', { name: 'New checkout' }, 'The plan.');
    const history = [{ at: EARLIER, reason: 'A note.' }];
    project.writeTask(41, { epicId: 'CHECKOUT', acceptance: conditions(true, false, false), history }, 'A body.');
    writeTasks(project, { 42: asking(), 43: { epicId: 'CHECKOUT', taskStatus: 'done' } });

    const table = await project.json('progress');
    expect(table).toEqual({
      fetchedAt: TIME,
      project: { id: PROJECT_ID, name: 'shop', createdAt: '2026-10-10T22:59:43Z' },
      version: expect.stringMatching(/^[0-9a-f]+$/),
      cursor: `f1:${PROJECT_ID}:${table.version}`,
      epics: [
        {
          id: 'CHECKOUT',
          name: 'New checkout',
          documentPath: path.join(project.root, 'epics/CHECKOUT/EPIC.md'),
          priorityError: false,
          tasks: [rowOf(project, 41, { acceptance: { done: 1, total: 3 } })],
        },
      ],
      unassigned: [],
    });
  });

  test("lists Todo and Doing, with drafts and people's tasks, but nothing Pending or archived", async () => {
    const project = writeTasks(boardProject(), {
      1: {},
      2: { taskStatus: 'doing', agentStatus: 'running' },
      3: { taskStatus: 'done' },
      4: asking(),
      5: { taskStatus: 'doing', ...asking() },
      6: { archivedAt: EARLIER },
      7: { isDraft: true },
      8: { assignee: 'human' },
    });
    expect((await project.json('progress')).unassigned).toEqual([
      rowOf(project, 1),
      rowOf(project, 2, { taskStatus: 'doing', agentStatus: 'running' }),
      rowOf(project, 7, { isDraft: true }),
      rowOf(project, 8, { assignee: 'human' }),
    ]);
  });

  test('goes by epicOrder and priority, then by ID, and leaves out epics with nothing to list', async () => {
    const project = boardProject({ epicOrder: ['ZED', 'GONE'], priority: [21] });
    for (const id of ['ALPHA', 'BETA', 'EMPTY', 'FINISHED', 'WAITING']) project.writeEpic(id);
    project.writeEpic('ZED', { priority: [11, 1, 99, 3] });
    writeTasks(project, {
      1: { epicId: 'BETA' },
      2: { epicId: 'ZED' },
      3: { epicId: 'ZED' },
      4: { epicId: 'ALPHA' },
      5: { epicId: 'FINISHED', taskStatus: 'done' },
      6: { epicId: 'WAITING', ...asking() },
      9: {},
      10: { epicId: 'ZED', taskStatus: 'doing' },
      11: { epicId: 'ZED' },
      20: { epicId: 'GONE' },
      21: {},
    });
    const { epics, unassigned } = await project.json('progress');
    expect(epics.map(({ id, tasks }) => [id, ids(tasks)])).toEqual([
      ['ZED', [11, 3, 2, 10]],
      ['ALPHA', [4]],
      ['BETA', [1]],
    ]);
    expect(ids(unassigned)).toEqual([21, 9, 20]);
  });

  test('marks a priority that is not a list of distinct positive IDs, and goes by ID', async () => {
    const project = boardProject();
    const priorities = [[2, 1, 2], [4, 0], [6, -5], [8, 'soon'], { first: 10 }];
    for (const [index, priority] of priorities.entries()) {
      project.writeEpic(`E${index}`, { priority });
      for (const id of [index * 2 + 1, index * 2 + 2]) project.writeTask(id, { epicId: `E${index}` });
    }
    const { epics } = await project.json('progress');
    expect(epics.map(({ priorityError }) => priorityError)).toEqual([true, true, true, true, true]);
    expect(epics.flatMap(({ tasks }) => ids(tasks))).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  });

  test('has blockedBy, claimedBy and problems where they are not empty', async () => {
    const project = writeTasks(boardProject(), {
      1: { taskStatus: 'done' },
      2: { dependsOn: [1], claimedBy: 'builder' },
      3: { dependsOn: [1, 2] },
      4: { acceptance: [{ id: 'AC-1', text: 'Works', done: 'perhaps' }] },
    });
    project.write('tasks/5/TASK.md', BROKEN_TASK);
    const { unassigned, problems } = await project.json('progress');
    expect(unassigned).toEqual([
      rowOf(project, 2, { claimedBy: 'builder' }),
      rowOf(project, 3, { blockedBy: [2] }),
      rowOf(project, 4, { acceptanceError: true }),
    ]);
    expect(problems.map(({ file }) => file)).toEqual(['tasks/4/TASK.md', 'tasks/5/TASK.md']);
  });
});

describe('--include-pending', () => {
  test('adds the waiting tasks by ID, with a question of at most 200 code points', async () => {
    const project = boardProject({ priority: [10, 2] });
    project.writeEpic('API');
    writeTasks(project, {
      2: asking(WIDE.repeat(200)),
      3: { ...asking(), archivedAt: EARLIER },
      4: { ...asking(), taskStatus: 'done' },
      5: { ...asking(), epicId: 'API', taskStatus: 'doing' },
      10: asking(WIDE.repeat(201)),
    });
    const table = await project.json('progress', '--include-pending');
    const waiting = { agentStatus: 'pending', epicId: null };
    expect(table.pending).toEqual([
      rowOf(project, 2, { ...waiting, question: WIDE.repeat(200) }),
      rowOf(project, 5, { ...waiting, epicId: 'API', taskStatus: 'doing', question: 'Keep the old orders?' }),
      rowOf(project, 10, { ...waiting, question: `${WIDE.repeat(199)}…` }),
    ]);
    expect([table.epics, table.unassigned, 'done' in table]).toEqual([[], [], false]);
  });

  test('gives an empty list when nothing waits', async () => {
    expect((await boardProject().json('progress', '--include-pending')).pending).toEqual([]);
  });
});

describe('--include-done', () => {
  const done = (epicId, taskStatusChangedAt = null) => ({ epicId, taskStatus: 'done', taskStatusChangedAt });

  test('adds the newest COUNT, the higher ID first within a second, and those without a time last', async () => {
    const project = boardProject();
    project.writeEpic('API');
    writeTasks(project, {
      1: done('API', '2026-03-01T00:00:01Z'),
      2: done('API', '2026-03-01T00:00:00Z'),
      3: done('API', '2026-03-01T00:00:00Z'),
      4: done('API', '2026-02-01T00:00:00Z'),
      5: done('API'),
      6: { epicId: 'API' },
    });
    const tables = await Promise.all([0, 1, 4, 5, 6].map((count) => project.json('progress', '--include-done', count)));
    expect(tables.map((table) => ids(table.done))).toEqual([[], [1], [1, 3, 2, 4], [1, 3, 2, 4, 5], [1, 3, 2, 4, 5]]);
    expect(tables[1].done).toEqual([rowOf(project, 1, { taskStatus: 'done', epicId: 'API' })]);
    expect(tables[1]).not.toHaveProperty('pending');
  });

  test('takes only from epics that still have a Todo or Doing task, and counts after that', async () => {
    const project = boardProject();
    for (const id of ['OPEN', 'WAITING', 'FINISHED', 'SHELVED']) project.writeEpic(id);
    writeTasks(project, {
      1: done('OPEN'),
      2: done('WAITING'),
      3: done('FINISHED'),
      4: done('SHELVED'),
      5: done(null),
      6: { ...done('OPEN'), archivedAt: EARLIER },
      7: { epicId: 'OPEN', taskStatus: 'doing' },
      8: { epicId: 'WAITING', ...asking() },
      9: { epicId: 'SHELVED', archivedAt: EARLIER },
      10: {},
    });
    expect(ids((await project.json('progress', '--include-done', 2)).done)).toEqual([2, 1]);
  });

  test('needs a whole number', async () => {
    const lines = [['-1'], ['1.5'], ['many'], []].map((count) => ['progress', '--include-done', ...count]);
    await expectRefused(boardProject(), 'invalid_argument', 2, ...lines);
  });
});
