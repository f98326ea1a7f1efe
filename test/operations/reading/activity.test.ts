import fs from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { recentActivity } from '../../../source/operations/reading/activity.ts';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { boardProject } from '../../helpers/project.ts';

const entry = (day, reason = `Day ${day}`) => ({ at: `2026-10-${String(day).padStart(2, '0')}T00:00:00Z`, reason });

afterEach(() => vi.restoreAllMocks());

test('entries of all tasks come newest first, each with its task', async () => {
  const project = boardProject();
  project.writeTask(1, { history: [entry(1), entry(5, 'Ticked'), entry(5, 'Finished')] });
  project.writeTask(2, { history: [entry(2), entry(9)] });
  project.writeTask(3);
  project.write('tasks/4/TASK.md', '---\ntitle: [\n---\n');
  const activity = recentActivity(await readBoard(project.root), 4);
  expect(activity.map(({ reason }) => reason)).toEqual(['Day 9', 'Finished', 'Ticked', 'Day 2']);
  expect(activity[0]).toEqual({ ...entry(9), id: '2:1', taskId: 2, title: 'Task 2' });
});

test('it reads only the latest tasks, and after a change only that one', async () => {
  const project = boardProject();
  for (let id = 1; id <= 20; id++) project.writeTask(id, { history: [entry(id), entry(id)] });
  async function tasksRead() {
    const board = await readBoard(project.root);
    const open = vi.spyOn(fs, 'openSync');
    const [{ reason }] = recentActivity(board, 6);
    const ids = open.mock.calls.map(([file]) => Number(/(\d+).TASK/.exec(file)[1]));
    open.mockRestore();
    return { ids, reason };
  }
  expect(await tasksRead()).toEqual({ ids: [20, 19, 18], reason: 'Day 20' });
  project.writeTask(20, { history: [entry(20), entry(20, 'Within the same second')] });
  expect(await tasksRead()).toEqual({ ids: [20], reason: 'Within the same second' });
});
