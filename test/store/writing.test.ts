// Writes that something gets in the way of.
import fs from 'node:fs';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { archiveTasks, removeTask } from '../../source/operations/tasks/archive.ts';
import { addTask } from '../../source/operations/tasks/content.ts';
import { loadTask } from '../../source/store/reading/read-items.ts';
import { boardProject, COMMAND, emptyProject, REPOSITORY, scratchFolder, sessionOf } from '../helpers/project.ts';
import { filesIn, preloading, temporariesOf } from './helpers/processes.ts';

const NOTE = ['history', 'add', 1, '--reason', 'Mine'];
const IS_ROOT = process.getuid() === 0;
const NOBODY = 65_534;
const notesOf = ({ root }) => loadTask(root, 1).value.history.map(({ reason }) => reason);
const errorOf = ({ stderr }) => JSON.parse(stderr).error.code;

function projectWithTask(body = '') {
  const project = boardProject();
  project.writeTask(1, {}, body);
  return project;
}

/** Runs `action` once in the command's process, just before the first `call` on a temporary file. */
const once = (call, action) =>
  preloading(`const real = fs.${call}; let isDone = false;
    fs.${call} = (from, ...rest) => {
      if (!isDone && /writing-/.test(from)) { isDone = true; ${action} }
      return real(from, ...rest);
    };`);

const otherWriter = (...args) =>
  `require('node:child_process').execFileSync(process.execPath, ${JSON.stringify([COMMAND, ...args])}, { env: {} });`;

test.each([0, 8])(
  'with room for %i blocks, a write is a file_error, and the old content can be read',
  async (blocks) => {
    const project = projectWithTask('Plan. '.repeat(4000));
    const before = project.readTask(1);
    const run = (...args) =>
      execa(
        'sh',
        ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, COMMAND, ...args.map(String), '--json'],
        {
          cwd: project.folder,
          reject: false,
        },
      );
    expect(errorOf(await run(...NOTE))).toBe('file_error');
    expect(errorOf(await run('add', 'New', '--desc', before))).toBe('file_error');
    expect(JSON.parse((await run('ls')).stdout).tasks).toMatchObject([{ id: 1 }]);
    expect(project.readTask(1)).toBe(before);
    expect(fs.readdirSync(`${project.root}/tasks`)).toEqual(['1']);
    expect(temporariesOf(project)).toEqual([]);
  },
);

test.each(['.', 'tasks/1/TASK.md'])('with %s read-only, a write is a file_error, and reading works', async (target) => {
  const project = projectWithTask();
  const before = project.readTask(1);
  await execa('chmod', ['-R', 'a+rwX', project.folder]);
  await execa('chmod', ['-R', 'a-w', `${project.root}/${target}`]);
  onTestFinished(() => execa('chmod', ['-R', 'u+w', project.folder]));
  // Root may write anything, so the command runs as another user, from a copy that this user can reach.
  const copy = scratchFolder();
  fs.cpSync(`${REPOSITORY}/dist`, copy, { recursive: true });
  for (const folder of [copy, process.env.TEST_SCRATCH]) fs.chmodSync(folder, 0o755);
  const lock = JSON.stringify(`${REPOSITORY}/node_modules/fs-native-extensions`);
  const env =
    preloading(`const Module = require('node:module'); const lock = require(${lock}); const load = Module._load;
    Module._load = (name, ...rest) => (name === 'fs-native-extensions' ? lock : load(name, ...rest));
    if (${IS_ROOT}) process.setuid(${NOBODY});`);
  const run = (...args) =>
    execa(process.execPath, [`${copy}/agboard.cjs`, ...args.map(String), '--json'], {
      cwd: project.folder,
      env,
      reject: false,
    });
  expect(errorOf(await run(...NOTE))).toBe('file_error');
  expect(JSON.parse((await run('ls')).stdout).tasks).toMatchObject([{ id: 1 }]);
  expect(project.readTask(1)).toBe(before);
});

test("a write keeps the file's owner and permissions", async () => {
  const project = projectWithTask();
  const file = `${project.root}/tasks/1/TASK.md`;
  fs.chmodSync(file, 0o640);
  if (IS_ROOT) fs.chownSync(file, NOBODY, NOBODY);
  const { uid, gid, mode } = fs.statSync(file);
  await archiveTasks(sessionOf(project), [1]);
  expect(fs.statSync(file)).toMatchObject({ uid, gid, mode });
});

const failingRenames = (count) =>
  preloading(`const real = fs.renameSync; let left = ${count};
    fs.renameSync = (from, to) => {
      if (/tasks/.test(to) && left-- > 0) throw failure(['EPERM', 'EBUSY', 'EACCES'][left % 3]);
      return real(from, to);
    };`);

test('a rename that fails for a moment is tried again, and no temporary file stays', async () => {
  const project = projectWithTask();
  for (const args of [NOTE, ['add', 'New']])
    expect((await project.run(args, { env: failingRenames(3) })).exitCode).toBe(0);
  expect(errorOf(await project.run([...NOTE, '--json'], { env: failingRenames(999) }))).toBe('file_error');
  expect(notesOf(project)).toEqual(['Mine']);
  expect(filesIn(`${project.root}/tasks`)).toEqual(['1/TASK.md', '2/TASK.md']);
  expect(temporariesOf(project)).toEqual([]);
});

test("a file system that can't sync a folder or set permissions still takes writes", async () => {
  const project = projectWithTask();
  const env = preloading(`const real = fs.fsyncSync;
    fs.fsyncSync = (descriptor) => { if (fs.fstatSync(descriptor).isDirectory()) throw failure('EINVAL'); real(descriptor); };
    fs.chmodSync = fs.chownSync = () => { throw failure('EPERM'); };`);
  expect((await project.run(NOTE, { env })).exitCode).toBe(0);
  expect(notesOf(project)).toEqual(['Mine']);
});

test("an editor's save just before the rename is kept, and so is the write", async () => {
  const project = projectWithTask('Plan A');
  const saved = JSON.stringify(project.readTask(1).replace('Plan A', 'Plan B'));
  const env = once('chmodSync', `fs.writeFileSync('.agboard/tasks/1/TASK.md', ${saved});`);
  expect((await project.run(NOTE, { env })).exitCode).toBe(0);
  expect(loadTask(project.root, 1).value).toMatchObject({ body: 'Plan B', history: [{ reason: 'Mine' }] });
});

test('a task that is typed into the folder while one is being added keeps its ID', async () => {
  const project = projectWithTask();
  const env = once('mkdirSync', "real('.agboard/tasks/2'); fs.writeFileSync('.agboard/tasks/2/TASK.md', '# Typed');");
  const { stdout } = await project.run(['add', 'Added', '--json'], { env });
  expect(JSON.parse(stdout).task.id).toBe(3);
  expect(project.readTask(2)).toBe('# Typed');
});

test('of several tasks changed at once, one that an editor saves meanwhile keeps both changes', async () => {
  const project = projectWithTask();
  project.writeTask(2, {}, 'Plan A');
  const saved = JSON.stringify(project.readTask(2).replace('Plan A', 'Plan B'));
  const env = once('renameSync', `fs.writeFileSync('.agboard/tasks/2/TASK.md', ${saved});`);
  const { stdout } = await project.run(['edit', '1,2', '--label', 'ui', '--json'], { env });
  expect(JSON.parse(stdout).tasks).toMatchObject([{ labels: ['ui'] }, { body: 'Plan B', labels: ['ui'] }]);
  expect(loadTask(project.root, 2).value).toMatchObject({ body: 'Plan B', labels: ['ui'] });
});

const BATCH = JSON.stringify([
  { key: 'a', title: 'A' },
  { key: 'b', title: 'B' },
  { title: 'C', dependsOn: ['a', 'b'] },
]);

test('a batch goes around a task that is typed into the folder halfway, and adds nothing twice', async () => {
  const project = projectWithTask();
  const env = once(
    'renameSync',
    "fs.mkdirSync('.agboard/tasks/3'); fs.writeFileSync('.agboard/tasks/3/TASK.md', '# Typed');",
  );
  const { stdout } = await project.run(['add', '--batch', '-', '--json'], { env, input: BATCH });
  expect(JSON.parse(stdout).tasks).toMatchObject([{ id: 2 }, { id: 4 }, { id: 5, dependsOn: [2, 4] }]);
  expect(fs.readdirSync(`${project.root}/tasks`)).toEqual(['1', '2', '3', '4', '5']);
  expect(project.readTask(3)).toBe('# Typed');
});

test("a batch whose files can't all be synced adds none of them", async () => {
  const project = projectWithTask();
  const env = preloading(`const real = fs.fsync; let left = 2;
    fs.fsync = (descriptor, done) => (left-- > 0 ? real(descriptor, done) : done(failure('ENOSPC')));`);
  expect(errorOf(await project.run(['add', '--batch', '-', '--json'], { env, input: BATCH }))).toBe('file_error');
  expect(fs.readdirSync(`${project.root}/tasks`)).toEqual(['1']);
  expect(fs.readdirSync(`${project.root}/.local`).join()).not.toContain('writing-');
});

test.each([
  ['.local/lock', 'writeFileSync'],
  ['.local/lock', 'renameSync'],
  ['.local', 'writeFileSync'],
  ['.local', 'renameSync'],
])('when %s is deleted before %s and another writer gets in, both notes are kept', async (name, call) => {
  const project = projectWithTask();
  const action = `fs.rmSync('.agboard/${name}', { recursive: true }); ${otherWriter('history', 'add', '1', '--reason', 'Theirs')}`;
  expect((await project.run(NOTE, { env: once(call, action) })).exitCode).toBe(0);
  expect(notesOf(project)).toEqual(['Theirs', 'Mine']);
});

test.each([
  ['its temporary folder', 'from'],
  ['the file in its temporary folder', "from + '/TASK.md'"],
])('a new task is whole when a cleaner has just taken %s', async (_name, target) => {
  const project = projectWithTask();
  const env = once('renameSync', `fs.rmSync(${target}, { recursive: true });`);
  expect((await project.run(['add', 'New'], { env })).exitCode).toBe(0);
  expect(filesIn(`${project.root}/tasks`)).toEqual(['1/TASK.md', '2/TASK.md']);
});

test('what a crash leaves is ignored by the board and by git, and cleared by the next writer', async () => {
  const project = emptyProject();
  const git = (...args) => execa('git', args, { cwd: project.folder });
  await git('init');
  await project.json('init');
  await git('add', '.');
  await project.run(['add', 'Lost'], { env: once('renameSync', "process.kill(process.pid, 'SIGKILL');") });
  expect(temporariesOf(project)).toHaveLength(1);
  expect((await git('ls-files', '--others', '--exclude-standard')).stdout).toBe('');
  expect(await project.json('ls')).toEqual({ tasks: [], problems: [] });
  await addTask(sessionOf(project), { title: 'Kept' });
  expect(temporariesOf(project)).toEqual([]);
});

const deleteFromBoard = (name) => (project) => fs.rmSync(`${project.root}/${name}`, { recursive: true });

test.each([
  ['archived', (project) => archiveTasks(sessionOf(project), [2])],
  ['removed', (project) => removeTask(sessionOf(project), 2)],
  [
    'removed, and .local/ deleted',
    (project) => removeTask(sessionOf(project), 2).then(() => deleteFromBoard('.local')(project)),
  ],
  ['only on another branch', deleteFromBoard('tasks/2')],
  ['unreadable', (project) => project.write('tasks/2/TASK.md', '')],
])('after the highest task is %s, the next one gets a new ID', async (_name, lose) => {
  const project = projectWithTask();
  await addTask(sessionOf(project), { title: 'Highest' });
  await lose(project);
  expect((await addTask(sessionOf(project), { title: 'Next' })).task.id).toBe(3);
});
