import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { locateBoard } from '../../../source/operations/boards/locate.ts';
import { joinBoard, startSyncing } from '../../../source/operations/sync/moving.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { SLOW, scratchFolder } from '../../helpers/project.ts';
import { clones, newRepository } from '../../helpers/repositories.ts';
import { converge, freshClone, syncedAt, syncedClones } from '../../helpers/synced.ts';

const THREE = { 1: 'One', 2: 'Two', 3: 'Three' };

test('init moves the board with its uncommitted changes, git leaves it alone, and off moves it back', async () => {
  const [old] = await clones({}, 1);
  await old.add('Uncommitted');
  old.write('../code.txt', 'staged');
  old.git('add', 'code.txt');
  const before = [old.git('rev-parse', 'HEAD'), old.git('ls-files', '--stage')];
  const ann = syncedAt(old.top);
  const status = { remote: 'origin', ahead: 0, behind: 0, lastSyncAt: expect.any(String), error: null };
  expect(await ann.json('sync', 'init')).toEqual({ ...status, folder: ann.root });
  expect([old.git('rev-parse', 'HEAD'), old.git('ls-files', '--stage')]).toEqual(before);
  expect(fs.existsSync(old.root)).toBe(false);
  expect(ann.git('log', '-1', '--format=%s', 'origin/agboard/board')).toBe('Board: start [skip ci]');
  expect(await ann.json('sync', '--status')).toEqual(status);

  // This brings back the old folder, which is passed over.
  ann.git('reset', '-q', '--hard');
  ann.git('clean', '-qfdx');
  const worktree = scratchFolder();
  ann.git('worktree', 'add', '-q', '--detach', worktree);
  for (const folder of [ann.top, worktree]) expect(await locateBoard(folder)).toBe(ann.root);
  expect(await ann.text('path')).toBe(ann.root);
  expect((await ann.json('doctor')).problems).toEqual([]);

  await addNote(ann.session, 4, 'While synced');
  for (const _ of [1, 2]) expect((await ann.json('sync', 'off')).folder).toBe(fs.realpathSync(old.root));
  expect(await old.titles()).toEqual({ ...THREE, 4: 'Uncommitted' });
  await addNote(old.session, 4, 'While off');
  await startSyncing(old.root);
  expect(
    ann
      .task(4)
      .history.slice(1)
      .map(({ reason }) => reason),
  ).toEqual(['While synced', 'While off']);
});

test('a fresh clone is told to sync, and joins by `sync`, `init` or `agboard`, even if shallow', SLOW, async () => {
  const [ann] = await syncedClones(1);
  for (const [command, options] of [
    [['sync'], ['--depth=1']],
    [['init'], ['--single-branch']],
    [[], []],
  ]) {
    const clone = freshClone(ann, ...options);
    expect(await clone.error('ls')).toMatchObject({
      code: 'folder_unbound',
      reason: expect.stringContaining('`agboard sync`'),
    });
    await clone.json(...command);
    expect(clone.files()).toEqual(ann.files());
    await addNote(clone.session, 1, `From ${command}`);
    await converge([clone, ann]);
    expect(clone.git('status', '--short')).toBe('');
  }
});

test('without a remote the branch stays here, until one is named', async () => {
  const repository = await newRepository();
  repository.env.AGBOARD_SYNC = 'manual';
  expect(await repository.json('sync', 'init')).toMatchObject({ remote: null, error: null });
  expect(await repository.json('add', 'One')).not.toHaveProperty('provisional');
  expect((await repository.json('commit')).changes).toEqual(['Add task 1: One']);
  expect(await repository.error('sync', 'init', '--remote', 'shared')).toMatchObject({ code: 'invalid_value' });
  const remote = scratchFolder();
  repository.git('init', '-q', '--bare', remote);
  repository.git('remote', 'add', 'shared', path.relative(repository.top, remote));
  expect(await repository.json('sync', 'init', '--remote', 'shared')).toMatchObject({
    remote: 'shared',
    ahead: 0,
    error: null,
  });
  expect(repository.git('-C', remote, 'show', 'agboard/board:tasks/1/TASK.md')).toContain('One');
});

test.each(['online', 'offline'])('two clones that both ran init %s end with one board', async (mode) => {
  const olds = await clones();
  const all = olds.map(({ top }) => syncedAt(top));
  for (const [position, old] of olds.entries()) {
    await old.add(`New ${position}`);
    await addNote(old.session, 1, `Note ${position}`);
    if (mode === 'offline') all[position].goOffline();
    await startSyncing(old.root);
    all[position].goOnline();
  }
  await converge(all);
  expect(await all[0].titles()).toEqual({ ...THREE, 4: 'New 0', 5: 'New 1' });
  expect(
    all[0]
      .task(1)
      .history.slice(1)
      .map(({ reason }) => reason)
      .sort(),
  ).toEqual(['Note 0', 'Note 1']);
});

test('a deleted live folder is joined again, and removes nothing for the others', async () => {
  const [ann] = await syncedClones(1);
  fs.rmSync(ann.root, { recursive: true });
  await joinBoard(ann.top, undefined);
  expect(await ann.titles()).toEqual(THREE);
});

test('changes on an old code branch are noticed, and taken in once', async () => {
  const [old] = await clones({}, 1);
  old.git('checkout', '-qb', 'feature');
  await old.add('On the branch');
  await editTask(old.session, 1, { addLabels: ['late'] });
  old.save();
  old.git('checkout', '-q', 'main');
  await startSyncing(old.root);
  old.save();
  const ann = syncedAt(old.top);
  ann.write('tasks/4/TASK.md', '---\nuid: aaaaaaaaaaaaaaaa\ntitle: Synced\n---\n');

  ann.git('checkout', '-q', 'feature');
  expect((await ann.json('doctor')).problems.map(({ file }) => file).sort()).toEqual([
    'tasks/1/TASK.md',
    'tasks/4/TASK.md',
  ]);
  ann.git('checkout', '-q', 'main');
  expect(ann.tryGit('merge', 'feature')).toBe(false);
  expect(await ann.json('resolve')).toMatchObject({
    takenIn: expect.arrayContaining(['tasks/4/TASK.md']),
    unsettled: [],
  });
  ann.git('commit', '--no-edit');
  expect(ann.git('ls-files')).toBe('code.txt');
  expect(ann.task(1).labels).toEqual(['late']);

  await editTask(ann.session, 1, { removeLabels: ['late'] });
  ann.git('checkout', '-q', 'feature');
  await ann.sync();
  expect(await ann.titles()).toEqual({ ...THREE, 4: 'Synced', 5: 'On the branch' });
  expect(ann.task(1).labels).toEqual([]);
});

test("setup opens the board to Codex's sandbox, beside its MCP server, and takes that back", async () => {
  const [ann] = await syncedClones(1);
  await ann.json('setup', '--agent', 'codex', '--mcp');
  const config = path.join(ann.top, '.codex/config.toml');
  expect(fs.readFileSync(config, 'utf8')).toMatch(
    /\[mcp_servers\.agboard\][\s\S]*writable_roots = \["\.\.\/\.git\/agboard"\]/,
  );
  await ann.json('setup', '--agent', 'codex', '--remove');
  expect(fs.existsSync(config)).toBe(false);
});
