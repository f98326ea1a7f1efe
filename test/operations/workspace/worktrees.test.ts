import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { diagnose } from '../../../source/operations/boards/doctor.ts';
import { claimTask } from '../../../source/operations/claims/claims.ts';
import { discardTask, landTask } from '../../../source/operations/landing/decide.ts';
import { showTask } from '../../../source/operations/reading/show.ts';
import { archiveTasks, removeTask } from '../../../source/operations/tasks/archive.ts';
import { tickConditions } from '../../../source/operations/tasks/conditions.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { openLog } from '../../../source/operations/team/logs.ts';
import { startTask } from '../../../source/operations/team/start.ts';
import { diffTask } from '../../../source/operations/workspace/diff.ts';
import { saveRecord } from '../../../source/store/work/records.ts';
import { PERSON, writeFile } from '../../helpers/project.ts';
import { newRepository } from '../../helpers/repositories.ts';
import { teamProject } from '../../helpers/team.ts';

const codeOf = (promise) =>
  promise.then(
    () => 'none',
    (error) => error.code,
  );
const findings = async (team) =>
  (await diagnose(team.root)).filter(({ field }) => field === 'branch').map(({ reason }) => reason);

test('start prints the folder alone, claims only for an agent, and its worktree uses the live board', async () => {
  const team = await teamProject(['One', 'Two']);
  team.edit('BOARD.md', '---\n', '---\nworktrees: separate\n');
  team.save();
  const worktree = await team.text('start', 1, '--setup', 'echo noise', ...PERSON);
  expect(worktree.startsWith(process.env.AGBOARD_HOME)).toBe(true);
  expect(team.task(1)).toMatchObject({ taskStatus: 'doing', claimedBy: null, branch: 'agboard/1-one' });
  const { stdout } = await team.run(['start', 2, '--as', 'builder', '--json'], { cwd: worktree });
  expect(JSON.parse(stdout).task).toMatchObject({ agentStatus: 'running', claimedBy: 'builder' });
  expect(team.records()).toMatchObject([{ into: 'main' }, { into: 'main', checkout: team.top }]);
  expect(await team.start(1)).toBe(worktree);
});

test.each([
  ['../../etc/passwd.lock @{1} ~^:?*[\\', 'agboard/1-etc-passwd-lock-1'],
  ['--force $(touch x) `y`', 'agboard/1-force-touch-x-y'],
  ['日本語 🎉', 'agboard/1-task'],
  ["Résumé doesn't upload", 'agboard/1-resume-doesnt-upload'],
  ['long '.repeat(39), `agboard/1-${Array(8).fill('long').join('-')}`],
  ['Taken', 'agboard/1-taken-2'],
])('the title %j gives the branch %s', async (title, branch) => {
  const team = await teamProject([title]);
  team.git('branch', 'agboard/1-taken');
  expect(team.git('-C', await team.start(1), 'branch', '--show-current')).toBe(branch);
});

test('a detached HEAD needs --into, and a repository needs a commit', async () => {
  const team = await teamProject(['One']);
  team.git('checkout', '-q', '--detach');
  await expect(team.start(1)).rejects.toMatchObject({ code: 'git_failed', reason: expect.stringContaining('--into') });
  await team.start(1, {}, { into: 'next' });
  expect(team.git('rev-parse', 'next')).toBe(team.git('rev-parse', 'HEAD'));

  const empty = await newRepository();
  await empty.add('One');
  await expect(startTask(empty.session, 1, { folder: empty.folder })).rejects.toThrow('no commit');
  expect(empty.task(1)).toMatchObject({ taskStatus: 'todo', branch: null });
});

test('a setup that failed runs again at the next start, and one that passed does not', async () => {
  const team = await teamProject(['One']);
  const setup = `echo run >> "${team.notes}/runs"; test -e "${team.notes}/ready"`;
  expect(await codeOf(team.start(1, {}, { setup }))).toBe('check_failed');
  writeFile(path.join(team.notes, 'ready'), '');
  await team.start(1);
  await team.start(1);
  expect(team.note('runs')).toBe('run\nrun\n');
});

test('diff has what is uncommitted and the overlaps, and after landing the commit', async () => {
  const team = await teamProject(['One', 'Two'], { files: { 'old.txt': 'stays the same\n', 'gone.txt': 'x\n' } });
  const worktree = await team.start(1, { 'code.txt': 'edoc\n', 'é b.bin': Buffer.from([0, 1]) });
  fs.renameSync(path.join(worktree, 'old.txt'), path.join(worktree, 'renamed.txt'));
  fs.rmSync(path.join(worktree, 'gone.txt'));
  await team.start(2, { 'code.txt': 'other\n' });
  team.commit({ 'later.txt': 'later\n' });
  const files = [
    { path: 'code.txt', status: 'modified', added: 1, removed: 1 },
    { path: 'gone.txt', status: 'deleted', added: 0, removed: 1 },
    { path: 'renamed.txt', from: 'old.txt', status: 'renamed', added: 0, removed: 0 },
    { path: 'é b.bin', status: 'added', added: null, removed: null },
  ];
  const patch = expect.stringContaining('-code\n+edoc\n');
  expect(await team.json('diff', 1)).toEqual({
    files,
    patch,
    concerns: [],
    verdict: null,
    overlaps: [{ taskId: 2, paths: ['code.txt'] }],
  });
  expect(team.git('-C', worktree, 'diff', '--cached')).toBe('');
  const [record] = team.records();
  await landTask(team.session, 1);
  // As in the moment before its record goes.
  saveRecord(team.root, { ...record, state: { kind: 'removing' } });
  expect(await diffTask(team.root, 1, { folder: team.folder })).toMatchObject({ files, patch, overlaps: [] });
});

test('a task with work is neither closed nor removed, and one with an empty branch is', async () => {
  const team = await teamProject(['Busy', 'Empty', 'Empty', 'Empty']);
  for (const id of [1, 2, 3, 4]) await team.start(id, id === 1 ? { 'new.txt': 'new\n' } : {});
  const ways = [
    (id) => moveTask(team.session, id, 'done'),
    (id) => archiveTasks(team.agentSession, [id]),
    (id) => removeTask(team.session, id),
  ];
  for (const [index, close] of ways.entries()) {
    await expect(close(1)).rejects.toMatchObject({
      code: 'not_landed',
      reason: expect.stringMatching(/land 1.*discard 1/),
    });
    await close(index + 2);
  }
  expect(team.records()).toMatchObject([{ taskId: 1 }]);
  expect(team.task(2)).toMatchObject({ taskStatus: 'done', branch: null });
});

test('a task found Done with unlanded work blocks its dependents, and doctor lists it', async () => {
  const team = await teamProject(['One', { title: 'Two', dependsOn: [1] }]);
  await team.start(1, { 'new.txt': 'new\n' });
  expect(await findings(team)).toEqual([]);
  team.edit('tasks/1/TASK.md', 'taskStatus: doing', 'taskStatus: done');
  expect((await showTask(team.root, 2)).blockedBy).toEqual([1]);
  expect(await claimTask(team.agentSession)).toBeUndefined();
  expect(await findings(team)).toEqual([expect.stringMatching(/not landed.*agboard land 1/)]);
  await landTask(team.session, 1);
  expect((await claimTask(team.agentSession)).task.id).toBe(2);
});

test('discard keeps commits, edits and small ignored files, and clears the ticks', async () => {
  const team = await teamProject([{ title: 'One', acceptance: ['a', 'b'] }], { files: { '.gitignore': '*.local\n' } });
  const worktree = await team.start(1, { 'code.txt': 'committed\n' });
  team.git('-C', worktree, 'commit', '-qam', 'Half');
  for (const file of ['new.txt', 'notes.local']) writeFile(path.join(worktree, file), 'uncommitted\n');
  await tickConditions(team.session, 1, ['AC-1'], true);
  const { task, keptRef } = await team.asPerson('discard', 1);
  expect(task).toMatchObject({ taskStatus: 'todo', branch: null, acceptance: [{ done: false }, { done: false }] });
  expect(team.git('show', `${keptRef}:new.txt`)).toBe('uncommitted');
  expect(team.subjects(keptRef)).toContain('Half');
  const [, kept] = /kept in (.+)\.$/.exec(openLog(team.root, 1)().at(-1).text);
  expect(fs.readFileSync(path.join(kept, 'notes.local'), 'utf8')).toBe('uncommitted\n');
  team.expectNothingLeft();
});

test('doctor names what settles a deleted worktree, and one whose task is gone', async () => {
  const team = await teamProject(['One', 'Two']);
  const worktree = await team.start(1, { 'code.txt': 'committed\n' });
  team.git('-C', worktree, 'commit', '-qam', 'Half');
  fs.rmSync(worktree, { recursive: true });
  await team.start(2, { 'new.txt': 'new\n' });
  fs.rmSync(path.join(team.root, 'tasks/2'), { recursive: true });
  expect(await findings(team)).toEqual([
    expect.stringContaining('agboard start 1'),
    expect.stringContaining('agboard discard 2'),
  ]);
  expect(fs.readFileSync(path.join(await team.start(1), 'code.txt'), 'utf8')).toBe('committed\n');
  const { task, keptRef } = await discardTask(team.session, 2);
  expect([task, team.git('show', `${keptRef}:new.txt`)]).toEqual([null, 'new']);
  expect(await findings(team)).toEqual([]);
});

test("a copy of a task's folder gets work of its own", async () => {
  const team = await teamProject(['One']);
  team.write('tasks/2/TASK.md', team.readTask(1));
  expect(await team.start(1, { 'new.txt': 'new\n' })).not.toBe(await team.start(2));
  expect(team.task(2).uid).not.toBe(team.task(1).uid);
});
