import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { rememberBoard } from '../../../source/operations/boards/boards.ts';
import { endGuide, shouldOfferGuide, startGuide } from '../../../source/operations/boards/onboarding.ts';
import { claimTask } from '../../../source/operations/claims/claims.ts';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { archiveTasks } from '../../../source/operations/tasks/archive.ts';
import { answerQuestion } from '../../../source/operations/tasks/decisions.ts';
import { boardProject, scratchFolder, sessionOf } from '../../helpers/project.ts';

beforeEach(() => {
  process.env.AGBOARD_HOME = scratchFolder();
});

const isOffered = async (project) => shouldOfferGuide(await readBoard(project.root));

test('it is offered on a first board, while that is empty', async () => {
  const [first, second] = [boardProject(), boardProject()];
  rememberBoard(first.root);
  expect([await isOffered(first), await isOffered(second)]).toEqual([true, false]);
  first.writeTask(1);
  expect(await isOffered(first)).toBe(false);
});

test('skipping it changes no board file, and is remembered', async () => {
  const project = boardProject();
  const { version } = await readBoard(project.root);
  await endGuide(sessionOf(project));
  expect((await readBoard(project.root)).version).toBe(version);
  expect(await isOffered(project)).toBe(false);
});

test('its cards can be answered, go to no agent, and are all that is removed', async () => {
  const project = boardProject();
  const person = sessionOf(project);
  await startGuide(person);
  const { moveId, questionId } = await startGuide(person);
  const { tasks, problems } = await readBoard(project.root);
  expect(problems).toEqual([]);
  expect([...tasks.values()]).toMatchObject([
    { id: moveId, isSample: true, taskStatus: 'todo' },
    { id: questionId, isSample: true, agentStatus: 'pending' },
  ]);
  await answerQuestion(person, questionId, { choiceId: 'blue' });
  expect(await claimTask(sessionOf(project, 'ai'))).toBeUndefined();

  await archiveTasks(person, [moveId]);
  project.writeTask(9);
  await endGuide(person);
  expect([...(await readBoard(project.root)).tasks.keys()]).toEqual([9]);
});

test('it ends even if the preference cannot be saved', async () => {
  const project = boardProject();
  process.env.AGBOARD_HOME = path.join(project.root, 'BOARD.md', 'home');
  await startGuide(sessionOf(project));
  await endGuide(sessionOf(project));
  expect((await readBoard(project.root)).tasks.size).toBe(0);
});
