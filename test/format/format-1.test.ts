// The fixture is a board as agboard 0.1 wrote it, and expected.json is how it read it. Neither may be regenerated.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readBoard } from '../../source/operations/reading/lists.ts';
import expected from '../fixtures/format-1/expected.json';
import { boardFiles, ids } from '../helpers/commands.ts';
import { emptyProject, PERSON } from '../helpers/project.ts';

const FIXTURE = path.join(import.meta.dirname, '../fixtures/format-1/board');

const KEYS = {
  'BOARD.md': 'formatVersion id name createdAt worktrees epicOrder priority nextTaskId',
  'EPIC.md': 'name color createdAt priority',
  'TASK.md': `uid title assignee epicId taskStatus agentStatus isDraft review submittedAt labels dependsOn claimedBy
    acceptance pendingRequestId pendingRequest requestAnswers history createdAt startedAt taskStatusChangedAt archivedAt
    onboardingSample source`,
};

function storedBoard() {
  const project = emptyProject();
  fs.cpSync(FIXTURE, project.root, { recursive: true });
  return project;
}

test.each(Object.entries(KEYS))('the fixture uses every key of %s', (name, keys) => {
  const used = Object.entries(boardFiles(FIXTURE))
    .filter(([file]) => path.basename(file) === name)
    .flatMap(([, content]) => content.match(/^\w+(?=:)/gm));
  expect(new Set(used)).toEqual(new Set(keys.split(/\s+/)));
});

test('a stored board opens whole, with the same version, and no byte changes', async () => {
  const project = storedBoard();
  // Later versions may add keys, but never drop or change one.
  expect(await project.json('snapshot')).toMatchObject(expected.snapshot);
  expect((await project.json('show', 8)).task).toMatchObject(expected.archived);
  expect((await project.json('attachment', 'ls', 4)).attachments).toMatchObject([{ name: 'counts.txt', bytes: 11 }]);
  expect((await readBoard(project.root)).settings).toMatchObject({ worktrees: 'separate', priority: [6, 3] });
  expect(ids((await project.json('ls')).tasks)).toEqual([6, 1, 5, 4, 7, 2, 3]);
  expect(boardFiles(project.root)).toEqual(boardFiles(FIXTURE));
});

test('work goes on where a stored board left off', async () => {
  const project = storedBoard();
  const { pendingRequestId, pendingRequest } = expected.snapshot.tasks.find(({ id }) => id === 4);
  const { askedAt, ...request } = pendingRequest;
  await project.json('answer', 4, 'yes', '--request', pendingRequestId, ...PERSON);
  const resumed = await project.json('state', 4, 'pending', '--no-wait', '--request-json', JSON.stringify(request));
  expect(resumed.task).toMatchObject({ agentStatus: 'idle', requestAnswers: [{}, { askedAt, choiceId: 'yes' }] });
  expect((await project.json('add', 'The next task')).task.id).toBe(10);
});
