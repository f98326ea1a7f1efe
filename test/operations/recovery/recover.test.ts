import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { diagnose } from '../../../source/operations/boards/doctor.ts';
import { claimTask, releaseTask } from '../../../source/operations/claims/claims.ts';
import { addEpic, editEpic } from '../../../source/operations/epics.ts';
import { forgetChanges, listLostChanges, recoverChanges } from '../../../source/operations/recovery/recover.ts';
import { rewindOf } from '../../../source/operations/recovery/rewound-board.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addAttachments } from '../../../source/operations/tasks/attachments.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { waitForTask } from '../../../source/operations/waits/waits.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { sessionOf } from '../../helpers/project.ts';
import { clones, finish, newRepository, publish } from '../../helpers/repositories.ts';
import { mount } from '../../tui/harness.tsx';

async function committedBoard() {
  const project = await newRepository();
  for (const title of ['One', 'Two']) await project.add(title, { body: 'first\nsecond' });
  await addEpic(project.session, 'API', { body: 'Plan' });
  project.save();
  return project;
}

const agent = (project, name) => sessionOf(project, 'ai', name);
const notes = (task) => task.history.flatMap(({ kind, reason }) => (kind ? [] : reason));
const lostFiles = async ({ root }) => (await listLostChanges(root)).map(({ file }) => file).sort();

test.each(['stash -u', 'checkout . && clean -fdx', 'reset --hard && clean -fdx'])(
  'after git %s, claims and IDs hold, and everything comes back',
  async (commands) => {
    const project = await committedBoard();
    await claimTask(agent(project, 'first'));
    await addNote(agent(project, 'first'), 1, 'Found the cause');
    await editEpic(project.session, 'API', { body: 'New plan' });
    await addAttachments(project.session, await project.add('Three'), [`${project.top}/code.txt`]);
    const files = ['epics/API/EPIC.md', 'tasks/1/TASK.md', 'tasks/3/TASK.md', 'tasks/3/assets/code.txt'];
    const before = files.map(project.read);
    for (const command of commands.split(' && ')) project.git(...command.split(' '));

    expect((await waitForTask(agent(project, 'second'), { timeoutSeconds: 5 })).task.id).toBe(2);
    expect((await claimTask(agent(project, 'second'))).task.id).toBe(2);
    await expect(claimTask(agent(project, 'third'), { id: 1 })).rejects.toMatchObject({ code: 'task_claimed' });
    expect(await project.add('Four')).toBe(4);
    const problems = (await diagnose(project.root)).filter(({ reason }) => reason.includes('agboard recover'));
    expect(problems.map(({ file }) => file).sort()).toEqual(files);

    await recoverChanges(project.root);
    expect(files.map(project.read)).toEqual(before);
    expect(await recoverChanges(project.root)).toEqual([]);
  },
);

test('changes from between several rewinds are merged with those made since', async () => {
  const project = await committedBoard();
  for (const round of ['A', 'B']) {
    await addNote(project.session, 1, round);
    await editTask(project.session, 1, { body: `first\n${round}`, addLabels: [round] });
    project.git('checkout', '.');
  }
  await addNote(project.session, 1, 'C');
  await recoverChanges(project.root);
  const task = project.task(1);
  expect([notes(task), task.labels, task.body.split('\n')].map((list) => list.toSorted())).toEqual([
    ['A', 'B', 'C'],
    ['A', 'B'],
    ['A', 'B', 'first'],
  ]);
  expect(await lostFiles(project)).toEqual([]);
  project.git('reset', '--hard');
  await recoverChanges(project.root);
  expect(project.task(1)).toEqual(task);
});

test("a teammate's changes stay, a taken ID is replaced, and a later stash pop doubles nothing", async () => {
  const [ours, theirs] = await clones({ driver: 'registered' });
  await editTask(theirs.session, 1, { title: 'Renamed' });
  await theirs.add('Theirs');
  publish(theirs);
  await addNote(ours.session, 1, 'Stashed');
  await ours.add('Ours');
  ours.git('stash');
  ours.git('clean', '-fdx');
  ours.git('pull');
  expect(await recoverChanges(ours.root)).toMatchObject([{ entries: ['Stashed'] }, { movedTo: 'tasks/5/TASK.md' }]);
  ours.save();
  ours.git('stash', 'pop');
  expect(await ours.titles()).toEqual({ 1: 'Renamed', 2: 'Two', 3: 'Three', 4: 'Theirs', 5: 'Ours' });
  expect(notes(ours.task(1))).toEqual(['Stashed']);
  expect(await lostFiles(ours)).toEqual([]);
});

describe('nothing is reported after', () => {
  test('a stash that was popped, a hand edit, a removal, or a switch of branches', async () => {
    const project = await committedBoard();
    project.git('checkout', '-b', 'feature');
    await addNote(project.session, 1, 'Typo');
    await addNote(project.session, 2, 'Noted');
    await editEpic(project.session, 'API', { body: 'New plan' });
    await project.add('Three');
    await removeTask(project.session, await project.add('Mistake'));
    project.git('stash', '-u');
    project.git('stash', 'pop');
    const epic = project.read('epics/API/EPIC.md');
    project.edit('epics/API/EPIC.md', 'New plan', 'Newer plan');
    project.edit('tasks/1/TASK.md', 'Typo', 'Mended');
    project.edit('tasks/2/TASK.md', 'second', 'last');
    expect(await lostFiles(project)).toEqual([]);
    project.write('epics/API/EPIC.md', epic);
    await addNote(project.session, 1, 'More');
    project.save();
    project.git('checkout', 'main');
    expect(await lostFiles(project)).toEqual([]);
    project.git('branch', '-D', 'feature');
    expect(await lostFiles(project)).toEqual([]);
  });

  test('a merge that renumbered a task', async () => {
    const [ours, theirs] = await clones();
    await theirs.add('Theirs');
    publish(theirs);
    await ours.add('Ours');
    ours.save();
    ours.tryGit('pull', '--no-rebase');
    await finish(ours);
    expect(await lostFiles(ours)).toEqual([]);
  });
});

test.each([
  ['forgotten', (project) => forgetChanges(project.root)],
  ['released', (project) => releaseTask(project.session, 1)],
])('a rewound claim outlasts other writes, until it is %s', async (_, end) => {
  const project = await committedBoard();
  await claimTask(agent(project, 'first'));
  project.git('stash');
  await addNote(project.session, 1, 'Still there?');
  await expect(claimTask(agent(project, 'second'), { id: 1 })).rejects.toMatchObject({ code: 'task_claimed' });
  await end(project);
  expect((await claimTask(agent(project, 'second'))).task.id).toBe(1);
});

test.each([
  ['in its keys', ''],
  ['in its description', 'Some words. '.repeat(40).trim()],
])('a file that git stored cut short %s, as a write replaced it, is found and mended', async (_, body) => {
  const project = await newRepository();
  await project.add('One', { body });
  project.save('Begin');
  const file = `${project.root}/tasks/1/TASK.md`;
  const { size } = fs.statSync(file);
  await moveTask(project.session, 1, 'doing');
  const whole = fs.readFileSync(file, 'utf8');
  fs.truncateSync(file, size);
  project.git('stash', '-q');
  project.git('stash', 'apply', '-q');
  expect((await rewindOf(await readBoard(project.root)))?.message).toContain('task 1');
  await recoverChanges(project.root);
  expect(fs.readFileSync(file, 'utf8')).toBe(whole);
});

test('the command brings back a board that was never committed', async () => {
  const project = await newRepository();
  await project.add('One');
  const before = ['BOARD.md', 'tasks/1/TASK.md'].map(project.read);
  project.git('clean', '-fdx');
  expect((await project.error('ls')).reason).toContain('agboard recover');
  expect((await project.json('recover', '--dry-run')).changes).toHaveLength(2);
  expect(fs.existsSync(project.root)).toBe(false);
  expect(await project.text('recover')).toContain('tasks/1/TASK.md, the whole file');
  expect(['BOARD.md', 'tasks/1/TASK.md'].map(project.read)).toEqual(before);
});

test("a write goes ahead where git's folder can't be written", async () => {
  const project = await committedBoard();
  fs.rmSync(`${project.top}/.git/agboard-kept`, { recursive: true });
  fs.writeFileSync(`${project.top}/.git/agboard-kept`, '');
  expect(await project.add('Three')).toBe(3);
  expect((await claimTask(agent(project, 'first'))).task.id).toBe(1);
  expect(await lostFiles(project)).toEqual([]);
});

test('versions are kept for 14 days, and then deleted', async () => {
  const project = await committedBoard();
  await addNote(project.session, 1, 'Old');
  project.git('checkout', '.');
  const now = Date.now();
  const clock = vi.spyOn(Date, 'now').mockReturnValue(now + 14 * 86_400_000 - 60_000);
  onTestFinished(() => clock.mockRestore());
  expect(await lostFiles(project)).toEqual(['tasks/1/TASK.md']);
  clock.mockReturnValue(now + 16 * 86_400_000);
  await addNote(project.session, 2, 'New');
  expect(await lostFiles(project)).toEqual([]);
  const kept = fs.readdirSync(`${project.top}/.git/agboard-kept`, { recursive: true });
  expect(kept.filter((name) => name.endsWith('.data'))).toHaveLength(1);
});

test('the open board says so, and recovers', async () => {
  const project = await committedBoard();
  await project.add('Three');
  const board = await mount(project);
  project.git('clean', '-fdx');
  await board.until('Git took away uncommitted changes to 1 file');
  await board.press('U', 'r');
  await board.until('Recovered the changes to 1 file.');
  expect(board.screen()).toContain('Three');
  expect(board.screen()).not.toContain('Git took away');
});
