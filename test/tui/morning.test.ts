// The board on the morning after a team has worked ahead, or has met a target that fails.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { addTask } from '../../source/operations/tasks/content.ts';
import { saveTeamChoice } from '../../source/store/work/launches.ts';
import { PERSON, SLOW } from '../helpers/project.ts';
import { teamProject, until } from '../helpers/team.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { mount } from './harness.tsx';

const { enter, escape: esc } = KEYS;
const CHOICE = { agent: '', words: 'true', jobs: '2', check: '', setup: '', land: 'review', budget: '' };

/** Presses the key until the guard against hasty keys lets it through. */
async function decide(board, key, subject) {
  await until(() => expect(board.screen()).toMatch(subject));
  await new Promise((resolve) => setTimeout(resolve, 450));
  return board.press(key);
}

test('a chain that was built ahead says what stands on each task, and lands with y, y, y', SLOW, async () => {
  const team = await teamProject(['Schema', { title: 'Api', dependsOn: [1] }, { title: 'Page', dependsOn: [2] }]);
  await team.work(['--ahead']);
  expect((await team.run(['diff', 1, '--stat', ...PERSON])).stdout).toContain('2 tasks are built on it: 2, 3.');
  const board = await mount(team, { rows: 30 });
  await board.press('3');
  await board.until('Wave 3  ◆ 1/1 submitted');
  await board.press('W');
  await board.until('Can land, in this order 3');
  expect(board.screen()).toMatch(/1 Schema +│\n.*2 Api +after 1.*\n.*3 Page +after 2/);
  await board.press('2');
  await board.until('2 tasks are built on it: 2, 3.');
  expect(await board.press('b')).toContain('▲ 2 tasks are built on it: 2, 3. That work waits');
  expect(await board.press(esc, 'D')).toContain('2 tasks are built on it: 2, 3. That work is kept');
  await board.press(esc, 'j');
  expect(await decide(board, 'y', /It lands after 1. Task 3 is built on it[\s\S]*file-2/)).toContain('Land 1 first.');

  // The first landing is held up, so that the others must take their places behind it.
  team.hook('post-merge', `while [ ! -e "${team.notes}/go" ]; do sleep 0.05; done`);
  await board.press('1', '2');
  for (const id of [1, 2, 3]) await decide(board, 'y', `A file-${id}`);
  expect(board.screen()).toContain('Nothing needs you');
  expect(await board.press('u')).toContain('Task 3 is still landing');
  fs.writeFileSync(`${team.notes}/go`, '');
  await board.until('Landed task 3');
  expect(team.subjects().slice(0, 3)).toEqual(['Page', 'Api', 'Schema']);

  await until(() => expect(board.ui.state.jobs).toEqual([]));
  expect(await board.press('u')).toContain('Revert task 3?');
  expect(await board.press('n', 'u', 'e')).toContain('Revert task 2?');
  await board.press('y');
  await board.until('Landed work depends on task 2');
  expect(team.subjects()[0]).toBe('Page');
});

test('u after a landing offers a revert, and the digest says what was flaky and what has concerns', SLOW, async () => {
  const team = await teamProject(['Good', 'Doubtful']);
  team.steps(2, 'echo A=1 > .env; finish', 'finish');
  const flaky = `[ -e "${team.notes}/failed" ] || { touch "${team.notes}/failed"; false; }`;
  await team.work(['--jobs', 1, '--check', flaky]);
  const { stdout } = await team.run(['digest', ...PERSON]);
  expect(stdout).toMatch(
    /Can land, in this order\n +#1 +Good +flaky check\n\nHas concerns\n +#2 +Doubtful +a concern: secret/,
  );
  const board = await mount(team);
  await board.press('2');
  await board.until('concern · ');
  expect(board.screen()).toMatch(/◆ 1 Good +review.*\n.*! 2 Doubtful +concern/);
  await decide(board, 'y', 'A file-1');
  await board.until('Landed task 1');
  await board.press('u', 'y');
  await board.until('Reverted task 1');
  expect(team.subjects()[0]).toBe('Revert "Good"');
  expect(team.task(1)).toMatchObject({ isDraft: true, taskStatus: 'todo' });
  expect(await board.press('u')).toContain('Nothing to undo');
});

test('send-back and discard tell a script what was built on the work', async () => {
  const team = await teamProject(['Schema', { title: 'Api', dependsOn: [1] }]);
  await team.work(['--ahead']);
  const sent = await team.run(['send-back', 1, '--reason', 'More', ...PERSON]);
  expect(sent.stderr).toContain('Task 2 is built on it. That work waits');
  expect((await team.run(['discard', 1, ...PERSON])).stdout).toContain('Task 2 is built on it. That work is kept');
});

test('a target that fails has one item with the output, and m adds and starts a task to mend it', SLOW, async () => {
  const team = await teamProject(['One', 'Two', 'Three']);
  const check = 'test -e mended || { echo "2 tests broke"; false; }';
  await team.runner(['--jobs', 3, '--check', check, '--tries', 1, '--idle-timeout', 1]);
  expect((await team.run(['digest', ...PERSON])).stdout).toMatch(/Stuck\n +main fails by itself +No new task starts/);
  saveTeamChoice(team.root, {
    ...CHOICE,
    words: `sh -c 'touch mended; "${team.notes}/agboard" mv $AGBOARD_TASK done'`,
  });
  const board = await mount(team);
  await until(() => expect(board.ui.state.team.redTargets).toHaveLength(1));
  expect(await board.press('2')).toContain('main fails by itself');
  expect(board.screen()).toMatch(/the work on \d, \d waits[\s\S]*│ 2 tests broke/);
  expect(board.screen()).not.toMatch(/can’t land/i);
  expect(await decide(board, 'm', 'Add and start')).toMatch(/Mend main[\s\S]*test -e mended/);
  await board.press(enter);
  await board.until('Task 4 is to mend it · ◆ to review');
  expect((await board.task(4)).title).toBe('Make the check pass on main');
  team.commit({ mended: '' });
  await until(() => expect(board.screen()).not.toContain('main fails'));
});

test('the team’s form works ahead by default, and shows automatic landing on any screen', async () => {
  const team = await teamProject();
  await addTask(team.session, { title: 'One' });
  saveTeamChoice(team.root, { ...CHOICE, land: 'auto' });
  expect(await (await mount(team)).press('T')).toContain('◉ Build on unreviewed work');
  expect(await (await mount(team, { columns: 40, rows: 12 })).press('T')).toContain('▲ Work lands without your review');
});
