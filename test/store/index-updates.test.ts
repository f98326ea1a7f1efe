import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { boardProject } from '../helpers/project.ts';

const id = fc.integer({ min: 1, max: 4 });
const fields = fc.record(
  {
    title: fc.constantFrom('One', 'Two'),
    labels: fc.constant(['moves the lines below']),
    epicId: fc.constantFrom('API', 'GONE'),
    dependsOn: fc.uniqueArray(id, { maxLength: 2 }),
    taskStatus: fc.constantFrom('todo', 'done'),
    history: fc.constant([{ at: '2026-10-17T10:00:00Z', actor: 'human', reason: 'A comment' }]),
  },
  { requiredKeys: [] },
);
const change = fc.oneof({ arbitrary: fields, weight: 6 }, fc.constantFrom('remove', 'break', 'epic'));

function apply(project, taskId, what) {
  if (what === 'remove') fs.rmSync(`${project.root}/tasks/${taskId}`, { recursive: true, force: true });
  else if (what === 'break') project.write(`tasks/${taskId}/TASK.md`, '---\ntitle: a: b\n---\n');
  else if (what === 'epic') project.writeEpic('API');
  else project.writeTask(taskId, what);
}

const factsOf = (board) => ({
  problems: board.problems,
  tasks: [...board.tasks.values()],
  withMessages: board.tasksWithMessages().map((task) => task.id),
});

test('an index that followed each change says what a new one says', async () => {
  const property = fc.asyncProperty(fc.array(fc.tuple(id, change), { minLength: 6, maxLength: 10 }), async (steps) => {
    const [followed, fresh] = [boardProject(), boardProject()];
    const seen = [];
    for (const step of steps) {
      apply(followed, ...step);
      seen.push(factsOf(await readBoard(followed.root)));
    }
    for (const [at, step] of steps.entries()) {
      apply(fresh, ...step);
      // Another board's read makes this process forget the last one.
      await readBoard(followed.root);
      const expected = factsOf(await readBoard(fresh.root, { savesNothing: true }));
      expect(seen[at]).toEqual(expected);
      expect(expected.withMessages).toEqual(
        expected.tasks.filter((task) => task.commentMarks.length).map((task) => task.id),
      );
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});
