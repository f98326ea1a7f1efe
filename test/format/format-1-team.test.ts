// The fixture has the keys that were added to format 1 for teams, and expected.json is how the release that added them
// read it. Neither may be regenerated.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { takeSnapshot } from '../../source/operations/reading/show.ts';
import { addNote } from '../../source/operations/tasks/content.ts';
import { answerQuestion } from '../../source/operations/tasks/decisions.ts';
import expected from '../fixtures/format-1-team/expected.json';
import { boardFiles } from '../helpers/commands.ts';
import { emptyProject, sessionOf } from '../helpers/project.ts';

const FIXTURE = path.join(import.meta.dirname, '../fixtures/format-1-team/board');

function storedBoard() {
  const project = emptyProject();
  fs.cpSync(FIXTURE, project.root, { recursive: true });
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
