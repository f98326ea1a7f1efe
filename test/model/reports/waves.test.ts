import { expect, test } from 'vitest';
import { wavesOf } from '../../../source/model/reports/waves.ts';
import { summarize } from '../../../source/model/summary.ts';
import { TASK_DEFAULTS } from '../../../source/model/task.ts';

/** `dependencies` has every open task of the board. */
function arranged(dependencies, memberIds = Object.keys(dependencies).map(Number)) {
  const summaryOf = (id) => summarize({ ...TASK_DEFAULTS, id, body: '', dependsOn: dependencies[id] });
  const open = new Map(Object.keys(dependencies).map((id) => [Number(id), summaryOf(Number(id))]));
  const { waves, stuck, longestChain } = wavesOf(
    memberIds.map((id) => open.get(id)),
    { open, unreadable: new Map(), unlanded: new Set() },
  );
  const ids = (tasks) => tasks.map(({ id }) => id);
  return { waves: waves.map(ids), stuck: ids(stuck), longestChain };
}

test('a task comes in the wave after its latest dependency, and finished ones count for nothing', () => {
  expect(arranged({ 1: [99], 2: [], 3: [2], 4: [1, 3], 5: [1] }, [5, 2, 1, 4, 3])).toEqual({
    waves: [[2, 1], [5, 3], [4]],
    stuck: [],
    longestChain: [2, 3, 4],
  });
});

test("another epic's tasks are part of the chain, but make no wave", () => {
  expect(arranged({ 1: [], 2: [1], 3: [2] }, [1, 3])).toMatchObject({ waves: [[1], [3]], longestChain: [1, 2, 3] });
});

test('a cycle holds up what depends on it, and nothing else', () => {
  expect(arranged({ 1: [2], 2: [1], 3: [2], 4: [] })).toEqual({ waves: [[4]], stuck: [1, 2, 3], longestChain: [4] });
});

test('a chain may be longer than the call stack', () => {
  const chain = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [index + 1, [index + 2]]));
  expect(arranged(chain).longestChain).toHaveLength(20_000);
});
