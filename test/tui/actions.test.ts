import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { unsentTexts } from '../../source/tui/actions/unsent.ts';
import { boardProject, emptyProject, writeFile } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';
import { asking, conditions, minutesAgo, mount } from './harness.tsx';

const { enter, escape: esc, tab, right, ctrl } = KEYS;

function boardOf(...tasks) {
  const project = boardProject();
  for (const [index, fields] of tasks.entries()) project.writeTask(index + 1, fields);
  return project;
}

test('a person plans an epic with conditions and dependencies, reorders it and undoes that', async () => {
  const project = boardProject();
  const board = await mount(project);
  await board.press(`3nGift cards${enter}`);
  await board.press(`nDesign${tab}A sketch exists${enter}Legal agrees${enter}${enter}`);
  await board.press(`nBuild\x0f${tab}${tab}#1${tab}${tab}${right}${enter}nShip${enter}`);
  expect(await board.task(1)).toMatchObject({
    epicId: 'GIFT-CARDS',
    acceptance: [{ text: 'A sketch exists' }, { text: 'Legal agrees' }],
  });
  expect(await board.task(2)).toMatchObject({ title: 'Build', dependsOn: [1], assignee: 'human' });
  expect(await board.press('KK')).toMatch(/3 Ship[\s\S]*1 Design[\s\S]*2 Build/);
  expect(await board.press('u')).toMatch(/1 Design[\s\S]*3 Ship[\s\S]*2 Build/);
});

test('a refused form shows why and keeps what was typed', async () => {
  const board = await mount(boardOf({}, { dependsOn: [1] }));
  const screen = await board.press(`i, renamed${tab}${tab}2${enter}`);
  expect(screen).toMatch(/Task 1, renamed[\s\S]*✗.*cycle/);
  expect((await board.task(1)).title).toBe('Task 1');
  await board.press(KEYS.backspace, enter);
  expect((await board.task(1)).title).toBe('Task 1, renamed');
});

test('an edit rewords, adds and removes conditions, and keeps what an agent did meanwhile', async () => {
  const project = boardOf({ acceptance: conditions(true, false, false) });
  const board = await mount(project);
  await board.press(`i${tab}${ctrl('u')}${KEYS.backspace}${KEYS.up} again`);
  project.writeTask(1, { acceptance: conditions(true, false, false), title: 'Renamed by an agent', labels: ['new'] });
  await board.press(ctrl('s'));
  expect(await board.task(1)).toMatchObject({
    title: 'Renamed by an agent',
    labels: ['new'],
    acceptance: [
      { id: 'AC-1', text: 'Check 1 again', done: true },
      { id: 'AC-2', text: 'Check 2', done: false },
    ],
  });
});

test('a description that an agent changed while the form was open keeps both changes', async () => {
  const project = boardProject();
  project.writeTask(1, {}, 'First\n\nMiddle\n\nLast');
  const board = await mount(project);
  await board.press('i\x1b[Z', 'Mine');
  project.writeTask(1, {}, 'First, says the agent\n\nMiddle\n\nLast');
  await board.press(ctrl('s'));
  expect((await board.task(1)).body).toMatch(/says the agent[\s\S]*Mine/);
});

test('a cancelled new task comes back with its choices, and a pasted list loses its bullets', async () => {
  const board = await mount(boardProject());
  const keys = `nHalf a thought\x0f${tab}\x1b[200~- One\n* [ ] Two\x1b[201~${tab.repeat(4)}y`;
  expect(await board.press(keys, esc)).not.toContain('Half a thought');
  await board.press(`n${enter}`);
  const acceptance = [{ text: 'One' }, { text: 'Two' }];
  expect(await board.task(1)).toMatchObject({ title: 'Half a thought', isDraft: true, acceptance });
  expect(unsentTexts(board.ui)).toEqual([]);
});

test('an edit is discarded only after a yes', async () => {
  const board = await mount(boardOf({}));
  expect(await board.press('i', esc)).not.toContain('Discard');
  expect(await board.press('i, mine', esc)).toContain('Not saved: Title.');
  expect(await board.press(esc)).toContain('Task 1, mine');
  expect(await board.press(esc, 'yi')).not.toContain('mine');
  expect(await board.press(`${enter}u`)).toContain('Nothing to undo.');
});

test('undo says what it can’t take back, and leaves the change before it for the next key', async () => {
  const board = await mount(boardOf({}));
  await board.press('xADy');
  expect(await board.press('u')).toMatch(/can’t be undone: Deleted task 1\. Press u again to undo: Archived/);
});

test('a note outlasts its task, and the rest of it is not taken for keys', async () => {
  const project = boardOf(asking('Old?'), asking('Next?', 1));
  const board = await mount(project);
  await board.press('a1half a');
  fs.rmSync(path.join(project.root, 'tasks/1'), { recursive: true });
  await board.until('Task 1 is gone');
  await board.press(' fix', esc);
  expect(unsentTexts(board.ui)).toEqual(['Not saved (Comment on task 1):\nhalf a fix']);
});

test('marked cards move, change and are archived together, and one undo brings them back', async () => {
  const board = await mount(boardOf({}, {}, {}));
  expect(await board.press('  L')).toMatch(/2 marked[\s\S]*Todo 1.*Doing 2/);
  await board.press(`i${tab}${tab}ui${enter}`);
  expect((await board.task(2)).labels).toEqual(['ui']);
  expect(await board.press('x')).toMatch(/Todo 1.*Doing 0/);
  expect(await board.press('u')).toMatch(/Todo 1.*Doing 2/);
});

test('the edit of marked cards releases drafts', async () => {
  const board = await mount(boardOf({ isDraft: true }, { isDraft: true }, { isDraft: true }));
  await board.press(`  i${tab.repeat(4)}${right}${enter}`);
  expect(await Promise.all([1, 2, 3].map(async (id) => (await board.task(id)).isDraft))).toEqual([false, false, true]);
});

test('a marked card that is archived meanwhile loses its mark', async () => {
  const project = boardOf({}, {});
  const board = await mount(project);
  await board.press('*');
  project.writeTask(1, { archivedAt: minutesAgo(0) });
  await board.until('1 marked');
  expect(await board.press('L')).toContain('Moved task 2 to Doing.');
});

test('the archive restores, and deletes only after a yes', async () => {
  const project = boardOf({ archivedAt: minutesAgo(1) }, { archivedAt: minutesAgo(2) });
  const board = await mount(project);
  expect(await board.press('Ar')).toContain('Restored task 1.');
  expect(await board.press(`D${enter}`)).toContain('Archive 1');
  expect(await board.press('Dy')).toContain('Archive 0');
  expect(fs.readdirSync(path.join(project.root, 'tasks'))).toEqual(['1']);
});

test('questions are answered oldest first: by digit, with a note, as recommended, and in words', async () => {
  const board = await mount(boardOf(asking('A?', 1), asking('B?', 4), asking('C?', 3), asking('D?', 2)));
  const screen = await board.press(`221${enter}2quickly, 3 times${enter}${enter}${enter}c1 of each${enter}`);
  expect(screen).toContain('Nothing needs you');
  const answers = await Promise.all([2, 3, 4, 1].map(async (id) => (await board.task(id)).requestAnswers));
  expect(answers.flat().map(({ choiceId, text }) => [choiceId, text])).toEqual([
    ['drop', null],
    ['keep', 'quickly, 3 times'],
    ['keep', null],
    [null, '1 of each'],
  ]);
});

test('a question that changes while its answer is typed says so, keeps the text and takes no old choice', async () => {
  const project = boardOf(asking('Old?'));
  const board = await mount(project);
  await board.press('a1my note');
  project.writeTask(1, asking('New?', 0, 'r2'));
  await board.until('The question changed');
  expect(await board.press(enter)).toMatch(/New\?[\s\S]*my note/);
  expect((await board.task(1)).agentStatus).toBe('pending');
  await board.press(`2${enter}`);
  expect((await board.task(1)).requestAnswers).toMatchObject([{ requestId: 'r2', choiceId: 'keep', text: 'my note' }]);
});

test('the note for a withdrawn question becomes a comment', async () => {
  const project = boardOf(asking('Old?'));
  const board = await mount(project);
  await board.press('a1worth keeping');
  project.writeTask(1, { taskStatus: 'done' });
  await board.until('withdrawn');
  await board.press(enter);
  expect((await board.task(1)).history).toMatchObject([{ reason: 'worth keeping' }]);
});

test('the Inbox approves, sends back and releases', async () => {
  const submitted = { taskStatus: 'doing', review: true, submittedAt: minutesAgo(5) };
  const silent = { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'gone', startedAt: minutesAgo(31) };
  const board = await mount(boardOf(submitted, submitted, silent));
  expect(await board.press(`2ybAdd a test${enter}r`)).toContain('Nothing needs you');
  expect((await board.task(1)).taskStatus).toBe('done');
  expect(await board.task(2)).toMatchObject({ submittedAt: null, acceptance: [{ text: 'Add a test', done: false }] });
  expect((await board.task(3)).claimedBy).toBeNull();
});

test('the selection follows its task and typed text survives while the files change', async () => {
  const project = boardOf({}, {});
  const board = await mount(project);
  await board.press('jcHalf typ');
  project.writeTask(2, asking('Now what?'));
  await board.until('1 needs you');
  expect(board.host.notify.mock.calls).toEqual([[expect.stringContaining('Now what?')]]);
  expect(await board.press(`ed${enter}`)).toContain('│▌ 2 Task 2');
  expect((await board.task(2)).history).toMatchObject([{ reason: 'Half typed' }]);
});

test('an open board finishes a task whose last box was ticked in the file', async () => {
  const project = boardOf({ acceptance: conditions(false) });
  const board = await mount(project);
  project.writeTask(1, { acceptance: conditions(true) });
  await board.until('Done 1');
});

test('an unreadable file is a card that opens in the editor at the bad line', async () => {
  const project = boardOf({}, {});
  project.write('tasks/2/TASK.md', '---\nassignee: ai\ntitle: api: retry\n---\n');
  const board = await mount(project, { columns: 100 });
  expect(board.screen()).toContain('✗ tasks/2/TASK.md:3');
  board.host.openEditor.mockImplementation((file) => fs.writeFileSync(file, '---\ntitle: Mended\n---\n'));
  expect(await board.press(enter)).toContain('2 Mended');
  expect(board.host.openEditor).toHaveBeenCalledWith(expect.any(String), 3);
});

test('a dropped file is attached and listed', async () => {
  const project = boardOf({});
  writeFile(path.join(project.folder, 'my sketch.txt'), 'x');
  const board = await mount(project);
  expect(await board.press(`${enter}f${project.folder}/my\\ sketch.txt ${enter}`)).toMatch(
    /Attachments.*\n.*my sketch/,
  );
});

test('the board names its branch, and says when that changes', async () => {
  const project = boardOf({});
  const git = (...args) => execa('git', args, { cwd: project.folder });
  await git('init', '--initial-branch', 'main');
  const board = await mount(project);
  expect(board.screen()).toContain('shop  main');
  await git('checkout', '-b', 'feature');
  project.writeTask(2);
  await board.until('The branch changed from main to feature.');
});

test('a board that can’t be read for a while says why, and comes back', async () => {
  const project = boardOf({});
  const board = await mount(project);
  project.write('BOARD.md', '---\nname: a: b\n---\n');
  await board.until('BOARD.md');
  project.writeBoard({ name: 'mended' });
  await board.until(' mended ');
  expect(board.screen()).not.toContain('BOARD.md');
});

test('declining a new board quits and creates nothing', async () => {
  const project = emptyProject();
  const board = await mount(project, { hasBoard: false });
  expect(board.screen()).toContain('No board here yet');
  await board.press('n');
  expect(board.host.quit).toHaveBeenCalled();
  expect(fs.readdirSync(project.folder)).toEqual([]);
});

test('undo says when it took back only a part', async () => {
  const project = boardProject();
  project.writeTask(1);
  project.writeTask(2);
  const board = await mount(project);
  await board.press('*L');
  project.writeTask(2, { taskStatus: 'done' });
  expect(await board.press('u')).toContain('Partly undone: Moved 2 tasks');
});
