// The fixtures have the keys that were added to format 1 for teams and for plans, and expected.json is how the release
// that added them read it. None of it may be regenerated.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { takeSnapshot } from '../../source/operations/reading/show.ts';
import { addNote } from '../../source/operations/tasks/content.ts';
import { answerQuestion } from '../../source/operations/tasks/decisions.ts';
import { moveTask } from '../../source/operations/tasks/lanes.ts';
import withPlans from '../fixtures/format-1-plans/expected.json';
import expected from '../fixtures/format-1-team/expected.json';
import { boardFiles } from '../helpers/commands.ts';
import { emptyProject, sessionOf } from '../helpers/project.ts';

const FIXTURE = path.join(import.meta.dirname, '../fixtures/format-1-team/board');

function storedBoard(fixture = FIXTURE) {
  const project = emptyProject();
  fs.cpSync(fixture, project.root, { recursive: true });
  return project;
}

test('it opens whole, and no byte changes', async () => {
  const { root } = storedBoard();
  expect(await takeSnapshot(root)).toMatchObject(expected);
  expect((await readBoard(root)).settings).toMatchObject({ check: 'npm test', setup: 'npm ci', review: true });
  expect(boardFiles(root)).toEqual(boardFiles(FIXTURE));
});

test('a write keeps every line, and work goes on where it left off', async () => {
  const project = storedBoard();
  for (const { id } of expected.tasks) {
    const lines = project.readTask(id).split('\n');
    await addNote(sessionOf(project), id, 'Still here');
    expect(project.readTask(id).split('\n')).toEqual(expect.arrayContaining(lines));
  }
  expect((await answerQuestion(sessionOf(project), 3, { choiceId: 'draft' })).task.isDraft).toBe(true);
});

test('a board with a plan, a verdict and a revert opens whole, and its plan can be approved', async () => {
  const fixture = path.join(FIXTURE, '../../format-1-plans/board');
  const project = storedBoard(fixture);
  expect(await takeSnapshot(project.root)).toMatchObject(withPlans);
  expect(boardFiles(project.root)).toEqual(boardFiles(fixture));
  await moveTask(sessionOf(project), 6, 'done');
  const { tasks } = await takeSnapshot(project.root);
  expect(tasks.filter(({ isDraft }) => isDraft).map(({ id }) => id)).toEqual([1, 4]);
});
