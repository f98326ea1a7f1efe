import { expect, test } from 'vitest';
import { cycleClosingEdges, refuseCycle } from '../../source/model/dependencies.ts';
import { readProgress } from '../../source/operations/reading/lists.ts';
import { showTask } from '../../source/operations/reading/show.ts';
import { asking, conditions, EARLIER, writeTasks } from '../helpers/commands.ts';
import { boardProject } from '../helpers/project.ts';

const graphOf = (edges) => new Map(Object.entries(edges).map(([id, dependsOn]) => [Number(id), { dependsOn }]));

test.each([
  ['in Todo', true, {}],
  ['Pending with its conditions met', true, { ...asking(), acceptance: conditions(true) }],
  ['submitted', true, { taskStatus: 'doing', review: true, submittedAt: EARLIER }],
  ['about to be submitted', true, { review: true, acceptance: conditions(true) }],
  ['unreadable', true, { taskStatus: 'sideways' }],
  ['about to finish', false, { acceptance: conditions(true) }],
  ['Done', false, { taskStatus: 'done' }],
  ['archived', false, { archivedAt: EARLIER }],
  ['missing', false, undefined],
])('a dependency that is %s blocks: %s', async (_, isBlocking, fields) => {
  const { root } = writeTasks(boardProject(), { 2: { dependsOn: [1] }, ...(fields && { 1: fields }) });
  const [table, task] = [await readProgress(root), await showTask(root, 2)];
  expect(table.unassigned.at(-1).blockedBy).toEqual(isBlocking ? [1] : undefined);
  expect(task.blockedBy).toEqual(isBlocking ? [1] : []);
});

test('a dependency that closes a cycle is refused with the cycle', () => {
  const board = { tasks: graphOf({ 1: [], 2: [1], 3: [2], 4: [1] }) };
  expect(() => refuseCycle(board, 1, [3])).toThrow('1 → 3 → 2 → 1');
  expect(() => refuseCycle(board, 1, [1])).toThrow('1 → 1');
  expect(() => refuseCycle(board, 4, [2, 3])).not.toThrow();
});

test('cycles in the files are found, however long, and a diamond is none', () => {
  expect(cycleClosingEdges(graphOf({ 1: [2, 3], 2: [4], 3: [4], 4: [] }))).toEqual([]);
  const ring = new Map(Array.from({ length: 50_000 }, (_, id) => [id, { dependsOn: [(id + 1) % 50_000] }]));
  expect(cycleClosingEdges(ring)).toEqual([[49_999, 0]]);
});
