import { expect, onTestFinished, test } from 'vitest';
import { acquireLock } from '../../source/store/writing/lock.ts';
import { unsentTexts } from '../../source/tui/actions/unsent.ts';
import { boardProject } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { mount } from './harness.tsx';

async function lockedBoard() {
  const project = boardProject();
  for (const id of [1, 2, 3]) project.writeTask(id);
  const board = await mount(project);
  const lock = await acquireLock(project.root);
  const progress = setInterval(lock.showProgress, 500);
  onTestFinished(() => clearInterval(progress));
  const release = () => {
    clearInterval(progress);
    lock.release();
  };
  return { board, release };
}

test('keys work while a change waits for the lock, and waiting changes are made in order', async () => {
  const { board, release } = await lockedBoard();
  expect(await board.press('Lj')).toMatch(/▌ 2 Task 2[\s\S]*Waiting for another writer…/);
  expect(await board.press('xuj')).toMatch(/▌ 3 Task 3[\s\S]*Waiting for another writer… \+2/);
  expect(await board.press('?')).toContain('Keys');
  await board.press('q');
  release();
  await board.until('Undone: Archived task 2.');
  expect(board.screen()).toMatch(/Todo 2.*Doing 1[\s\S]*▌ 3 Task 3/);
  expect(board.screen()).not.toContain('Waiting');
});

test('a form that waits for the lock counts as unsent, and leaves the next form alone', async () => {
  const { board, release } = await lockedBoard();
  expect(await board.press(`nFirst${KEYS.enter}nSec`)).toMatch(/Title +Sec /);
  expect(unsentTexts(board.ui).join()).toMatch(/First[\s\S]*Sec/);
  release();
  await board.until('Added task 4.');
  expect(await board.press(`ond${KEYS.enter}`)).toContain('Added task 5.');
  expect([(await board.task(4)).title, (await board.task(5)).title]).toEqual(['First', 'Second']);
  expect(unsentTexts(board.ui)).toEqual([]);
});
