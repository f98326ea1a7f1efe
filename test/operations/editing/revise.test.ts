import { expect, test } from 'vitest';
import { rewordCondition } from '../../../source/model/rules/conditions.ts';
import { changeTask } from '../../../source/operations/change.ts';
import { reviseEpic, reviseTask } from '../../../source/operations/editing/edit-file.ts';
import { undo } from '../../../source/operations/editing/undo.ts';
import { editEpic } from '../../../source/operations/epics.ts';
import { showTask } from '../../../source/operations/reading/show.ts';
import { removeConditions } from '../../../source/operations/tasks/conditions.ts';
import { editTask } from '../../../source/operations/tasks/content.ts';
import { boardProject, sessionOf } from '../../helpers/project.ts';

const MET = { id: 'AC-1', text: 'Tests pass', done: true };
const UNMET = { id: 'AC-2', text: 'The manual has a page', done: false };

async function openForm() {
  const project = boardProject();
  project.writeTask(1, { acceptance: [MET, UNMET] });
  const opened = await showTask(project.root, 1);
  const save = (changes) => reviseTask(sessionOf(project), { opened, changes });
  return { project, save, agent: sessionOf(project, 'ai') };
}

test.each([
  ['a tick stays with its rewording', ['All tests pass', UNMET.text], [{ ...MET, text: 'All tests pass' }, UNMET]],
  [
    'a line that moves up takes no tick',
    ['The manual has two pages'],
    [{ ...UNMET, text: 'The manual has two pages' }],
  ],
  [
    'another demand in its place is unmet',
    ['Legal agrees', UNMET.text],
    [UNMET, { id: 'AC-3', text: 'Legal agrees', done: false }],
  ],
  ['an unmet one can be rewritten in its place', [MET.text, 'Legal agrees'], [MET, { ...UNMET, text: 'Legal agrees' }]],
])('conditions: %s', async (_, lines, acceptance) => {
  const { save } = await openForm();
  expect((await save({ acceptance: lines })).after).toMatchObject({ taskStatus: 'todo', acceptance });
});

test('a rewording is kept although an agent has removed or reworded that condition', async () => {
  const { save, agent } = await openForm();
  await removeConditions(agent, 1, ['AC-1']);
  await changeTask(agent, 1, (task, context) => rewordCondition(task, context, 'AC-2', 'Theirs'));
  const { after } = await save({ acceptance: ['All tests pass', 'The manual has two pages'] });
  expect(after.acceptance.map(({ text }) => text)).toEqual(['Theirs', 'All tests pass', 'The manual has two pages']);
});

test('a title that was written meanwhile goes into the history', async () => {
  const { save, agent } = await openForm();
  await editTask(agent, 1, { title: 'Theirs' });
  const { after } = await save({ title: 'Mine' });
  expect(after.title).toBe('Mine');
  expect(after.history.map(({ reason }) => reason)).toContain('The title was: Theirs');
});

test('a form is saved whole or not at all, and one undo takes all of it back', async () => {
  const { project, save } = await openForm();
  const file = project.readTask(1);
  await expect(save({ title: 'New', acceptance: ['x'.repeat(10_001)] })).rejects.toThrow('The condition must be');
  expect(project.readTask(1)).toBe(file);
  await undo(sessionOf(project), [await save({ title: 'New', labels: ['ui'], acceptance: ['All tests pass'] })]);
  expect(await showTask(project.root, 1)).toMatchObject({
    title: 'Task 1',
    taskStatus: 'todo',
    labels: [],
    acceptance: [MET, UNMET],
  });
});

test('a plan is merged with what an agent wrote meanwhile', async () => {
  const project = boardProject();
  project.writeEpic('API');
  const { epic } = await editEpic(sessionOf(project), 'API', { body: 'One\n\nTwo' });
  await editEpic(sessionOf(project, 'ai'), 'API', { body: 'Theirs\n\nTwo' });
  expect((await reviseEpic(sessionOf(project), epic, { body: 'One\n\nMine' })).after.body).toBe('Theirs\n\nMine');
});
