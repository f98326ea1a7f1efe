import { expect, test } from 'vitest';
import { offerUnsent } from '../../source/tui/actions/unsent.ts';
import { boardProject } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, mount } from './harness.tsx';

const { enter, escape: esc, tab, ctrl } = KEYS;

function oneTask(fields = {}, body = '') {
  const project = boardProject();
  project.writeTask(1, fields, body);
  return project;
}

test('Alt with a key neither closes a form nor acts on a task', async () => {
  const board = await mount(oneTask());
  expect(await board.press(`${esc}x${esc}L`)).toContain('Todo 1');
  expect(await board.press(`cone${esc}x${esc}2${esc}q${esc}${KEYS.down} two`)).toContain('one two');
  expect(await board.task(1)).toMatchObject({ archivedAt: null, taskStatus: 'todo' });
  expect(await board.press(esc, `${enter}${esc}3`)).toContain('Finished per day');
});

test('saving a form leaves the dashes of conditions and the commas of labels as they were', async () => {
  const acceptance = ['- 5 is refused', '* [x] is drawn'].map((text, index) => ({
    id: `AC-${index + 1}`,
    text,
    done: true,
  }));
  const board = await mount(oneTask({ acceptance, labels: ['a,b', 'c'] }));
  await board.press(`i${ctrl('o')}${tab}${enter}- New${tab.repeat(6)}, d${ctrl('s')}`);
  expect(await board.task(1)).toMatchObject({
    acceptance: [...acceptance, { text: 'New' }],
    labels: ['a,b', 'c', 'd'],
  });
});

test('keys work under full-width and Cyrillic layouts, and text stays as typed', async () => {
  const project = oneTask();
  project.writeTask(2, asking('Which?'));
  const board = await mount(project);
  expect(await board.press('Ｌ')).toContain('Moved task 1 to Doing.');
  expect(await board.press('г')).toContain('Undone');
  await board.press(`ф２да ２${enter}`);
  expect((await board.task(2)).requestAnswers).toMatchObject([{ choiceId: 'keep', text: 'да ２' }]);
  expect(await board.press('１чФВн')).toContain('Deleted task 1.');
});

async function reopened(project, first) {
  first.ui.close();
  const board = await mount(project);
  await board.ui.run(offerUnsent);
  return board;
}

test('an unsent edit comes back merged with what changed since, and a note returns to its question', async () => {
  const project = oneTask({}, 'First\n\nMiddle\n\nLast');
  project.writeTask(2, asking('Which?'));
  const first = await mount(project);
  await first.press('amy note', esc, esc, 'i\x1b[ZMine');
  project.writeTask(1, {}, 'First, says the agent\n\nMiddle\n\nLast');
  const board = await reopened(project, first);
  await board.press(`yi${ctrl('s')}`);
  expect((await board.task(1)).body).toMatch(/says the agent[\s\S]*Mine/);
  expect(await board.press('a')).toContain('Note › my note');
});

test('unsent text is offered until it is settled, and never while its board is open', async () => {
  const project = oneTask();
  const first = await mount(project);
  await first.press('cWorth keeping');
  first.ui.keepUnsent(false);
  const beside = await mount(project);
  await beside.ui.run(offerUnsent);
  expect(await beside.press()).not.toContain('Unsent');
  const later = await reopened(project, first);
  await later.press(esc);
  const last = await reopened(project, later);
  await last.press('t');
  expect(await last.task(2)).toMatchObject({ isDraft: true, body: expect.stringContaining('Worth keeping') });
  expect(await (await reopened(project, last)).press()).not.toContain('last time');
});
