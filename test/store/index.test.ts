// The index may cost time, but never gives a stale answer.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { boardProject } from '../helpers/project.ts';

/** Reads as a new process would: the store keeps only the latest board in memory. */
async function read(project, options) {
  await readBoard(boardProject().root);
  let filesRead = 0;
  const board = await readBoard(project.root, { keepGoing: () => ++filesRead > 0, ...options });
  return { titles: [...board.tasks.values()].map(({ title }) => title), version: board.version, filesRead };
}

/** A stamp is trusted only once its clock tick has passed. */
async function indexed(project) {
  while ((await read(project)).filesRead > 0) await sleep(20);
  return project;
}

function projectWith(...titles) {
  const project = boardProject();
  for (const [index, title] of titles.entries()) project.writeTask(index + 1, { title });
  return project;
}

test('only changed files are read, and touching one keeps the version', async () => {
  const project = await indexed(projectWith('A', 'B'));
  const { version } = await read(project);
  fs.utimesSync(`${project.root}/tasks/1/TASK.md`, 1, 1);
  expect(await read(project)).toEqual({ titles: ['A', 'B'], version, filesRead: 1 });
  expect((await read(projectWith('A', 'B'))).version).toBe(version);
  expect((await read(projectWith('A', 'C'))).version).not.toBe(version);
});

test('an edit of the same size is seen when the modification time is restored', async () => {
  const project = projectWith('A');
  const file = `${project.root}/tasks/1/TASK.md`;
  fs.utimesSync(file, 1000, 1000);
  await indexed(project);
  project.writeTask(1, { title: 'B' });
  fs.utimesSync(file, 1000, 1000);
  expect((await read(project)).titles).toEqual(['B']);
});

test.each([
  ['4 ms', 1_800_000_000_004, 3],
  ['2 s', 1_800_000_000_000, 1999],
])('an edit of the same size is seen within one tick of a %s clock', async (_name, tick, elapsed) => {
  const project = projectWith('A');
  const { lstatSync } = fs;
  vi.spyOn(Date, 'now').mockReturnValue(tick + elapsed);
  vi.spyOn(fs, 'lstatSync').mockImplementation((...args) => {
    const stats = lstatSync(...args);
    return stats && Object.assign(stats, { mtimeMs: tick, ctimeMs: tick });
  });
  onTestFinished(() => void vi.restoreAllMocks());
  await read(project);
  project.writeTask(1, { title: 'B' });
  expect((await read(project)).titles).toEqual(['B']);
});

test('two tasks that swap folders are seen', async () => {
  const project = await indexed(projectWith('A', 'B'));
  const move = (from, to) => fs.renameSync(`${project.root}/tasks/${from}`, `${project.root}/tasks/${to}`);
  move(1, 3);
  move(2, 1);
  move(3, 2);
  expect((await read(project)).titles).toEqual(['B', 'A']);
});

const indexOf = ({ root }) => `${root}/.local/index`;

test.each([
  ['empty', (file) => fs.truncateSync(file)],
  ['cut short', (file) => fs.truncateSync(file, fs.statSync(file).size - 9)],
  ['altered', (file) => fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('Alpha', 'Omega'), 'latin1')],
  ["another board's", async (file) => fs.copyFileSync(indexOf(await indexed(projectWith('Omega'))), file)],
  ['a folder', (file) => [fs.rmSync(file), fs.mkdirSync(`${file}/inside`, { recursive: true })]],
])('an index that is %s costs time only', async (_name, spoil) => {
  const project = await indexed(projectWith('Alpha'));
  const { version } = await read(project);
  await spoil(indexOf(project));
  expect(await read(project)).toEqual({ titles: ['Alpha'], version, filesRead: 2 });
});

const baseOf = (project) => `${indexOf(project)}-base`;
const largeProject = () => indexed(projectWith(...Array.from({ length: 210 }, (_, at) => `Task ${at + 1}`)));

test('a few changes to a large board leave most of its index unwritten, and many replace it', async () => {
  const project = await largeProject();
  const saved = fs.readFileSync(baseOf(project));
  project.writeTask(3, { title: 'Changed' });
  project.writeTask(211, { title: 'Added' });
  project.writeEpic('API');
  fs.rmSync(`${project.root}/tasks/1`, { recursive: true });
  const { titles, version } = await read(await indexed(project));
  expect([titles.length, ...titles.slice(0, 3), titles.at(-1)]).toEqual([210, 'Task 2', 'Changed', 'Task 4', 'Added']);
  expect(fs.readFileSync(baseOf(project)).equals(saved)).toBe(true);
  expect(fs.readFileSync(indexOf(project), 'latin1')).not.toContain('Task 4');
  fs.rmSync(`${project.root}/.local`, { recursive: true });
  expect(await read(project)).toMatchObject({ titles, version });

  for (let id = 2; id <= 211; id++) project.writeTask(id, { title: 'Again' });
  expect(new Set((await read(await indexed(project))).titles)).toEqual(new Set(['Again']));
  expect(fs.readFileSync(indexOf(project), 'latin1')).not.toContain('Again');
});

test('an index whose base is not the one it was saved with costs time only', async () => {
  const project = await largeProject();
  const first = fs.readFileSync(baseOf(project));
  project.writeTask(3, { title: 'Changed' });
  fs.rmSync(`${project.root}/.local`, { recursive: true });
  const expected = await read(await indexed(project));
  const spoilers = [
    (file) => fs.writeFileSync(file, first),
    (file) => fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('Task 9', 'Fake 9'), 'latin1'),
    (file) => fs.rmSync(file),
  ];
  for (const spoil of spoilers) {
    spoil(baseOf(project));
    expect(await read(project)).toEqual({ ...expected, filesRead: expect.any(Number) });
    expect(await read(project)).toEqual(expected);
  }
});

test('the base spares the reading of every file when the rest of the index is lost', async () => {
  const project = await largeProject();
  fs.rmSync(`${project.root}/.local`, { recursive: true });
  await read(project);
  fs.rmSync(indexOf(project));
  project.writeTask(3, { title: 'Changed' });
  expect((await read(project)).filesRead).toBe(1);
});

test('a board can be read when .local is not a folder', async () => {
  const project = projectWith('A');
  project.write('.local', '');
  expect((await read(project)).titles).toEqual(['A']);
});

test('a read that runs out of time saves its work', async () => {
  const project = await indexed(projectWith(...'ABCDEFGHI'));
  fs.rmSync(indexOf(project));
  let left = 6;
  await expect(read(project, { keepGoing: () => left-- > 0 })).rejects.toMatchObject({ code: 'board_unavailable' });
  expect(await read(project)).toMatchObject({ titles: [...'ABCDEFGHI'], filesRead: 4 });
});

test('a file that is away just while it is read is found again', async () => {
  const project = projectWith('A');
  project.writeEpic('SHOP');
  await indexed(project);
  fs.rmSync(indexOf(project));
  // Moving its folder leaves the file's stamp as it is.
  const [folder, away] = [`${project.root}/epics/SHOP`, `${project.folder}/away`];
  const moveAway = () => fs.existsSync(away) || !fs.renameSync(folder, away);
  await read(project, { keepGoing: moveAway });
  fs.renameSync(away, folder);
  expect([...(await readBoard(project.root)).epics.keys()]).toEqual(['SHOP']);
});

test('a slow read does not bring back what a later one saw change', async () => {
  const project = await indexed(projectWith('A', 'B'));
  project.writeTask(1, { title: 'C' });
  let later: Promise<unknown> | undefined;
  // The slow read has listed the files, and must parse one. The later one has none to parse.
  const overtake = () => {
    fs.rmSync(`${project.root}/tasks/2/TASK.md`, { force: true });
    later ??= readBoard(project.root, { changedFolders: new Set(['tasks/2']) });
    return true;
  };
  await readBoard(project.root, { keepGoing: overtake });
  await later;
  const board = await readBoard(project.root, { changedFolders: new Set(['tasks/1']) });
  expect([...board.tasks.values()].map(({ title }) => title)).toEqual(['C']);
});

test('a read that overlaps a slow one keeps the change that the slow one was told of', async () => {
  const project = await indexed(projectWith('A', 'B'));
  project.writeTask(1, { title: 'C' });
  const readOnly = (folder) => readBoard(project.root, { changedFolders: new Set([folder]) });
  await Promise.all([readOnly('tasks/1'), readOnly('tasks/2')]);
  expect([...(await readOnly('tasks/2')).tasks.values()].map(({ title }) => title)).toEqual(['C', 'B']);
});
