import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readSyncStatus } from '../../../source/operations/sync/status.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { killedAtGitCall } from '../../helpers/killing-git.ts';
import { scratchFolder, writeFile } from '../../helpers/project.ts';
import { converge, setRemoteHook, syncedClones } from '../../helpers/synced.ts';

const notesOf = (task) => task.history.filter(({ kind }) => !kind).map(({ reason }) => reason);

test('a sync never stops for a person, and keeps both sides of every clash', async () => {
  const all = await syncedClones();
  for (const [clone, name] of [
    [all[0], 'Ann'],
    [all[1], 'Bo'],
  ]) {
    await editTask(clone.session, 1, { body: `first\n${name}`, addLabels: [name] });
    clone.write('tasks/1/assets/shot.png', name);
    clone.write('prompt.md', name);
  }
  await editTask(all[0].session, 2, { title: 'Sound' });
  all[1].edit('tasks/2/TASK.md', 'title: Two', 'title: [broken');
  await removeTask(all[0].session, 3);
  await addNote(all[1].session, 3, 'Still wanted');
  await converge(all);

  const [ann] = all;
  expect(await ann.titles()).toEqual({ 1: 'One', 2: 'Sound', 3: 'Three' });
  expect(ann.task(1).body).toMatch(/^first\n(Ann\nBo|Bo\nAnn)\n\n<!-- agboard:two-versions/);
  expect((await readBoard(ann.root)).tasks.get(1).hasTwoVersions).toBe(true);
  const files = Object.entries(ann.files());
  const contents = (pattern) =>
    files
      .filter(([file]) => pattern.test(file))
      .map(([, text]) => text)
      .sort();
  expect([contents(/^tasks\/1\/assets\/shot.*png$/), contents(/^prompt/)]).toEqual([
    ['Ann', 'Bo'],
    ['Ann', 'Bo'],
  ]);
  expect(contents(/^tasks\/2\/assets\/TASK\.other/)).toEqual([expect.stringContaining('[broken')]);
});

test('offline or refused, the status says so and counts what is unsent', async () => {
  const [ann] = await syncedClones(1);
  await addNote(ann.session, 1, 'One');
  ann.edit('tasks/2/TASK.md', 'second', 'by hand');
  expect(await readSyncStatus(ann.root)).toMatchObject({ ahead: 2, error: null });
  ann.goOffline();
  const { exitCode, stdout } = await ann.run(['sync', '--json']);
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    1,
    { ahead: 2, error: expect.stringContaining("origin can't be reached") },
  ]);
  ann.goOnline();
  setRemoteHook(ann, 'pre-receive', 'echo "Not today" >&2; exit 1');
  expect(await ann.sync()).toMatchObject({ ahead: 2, error: expect.stringMatching(/refused the push.*Not today/) });
  setRemoteHook(ann, 'pre-receive', '');
  writeFile(path.join(ann.top, '.git/hooks/pre-push'), '#!/bin/sh\nexit 1\n');
  fs.chmodSync(path.join(ann.top, '.git/hooks/pre-push'), 0o755);
  expect(await ann.sync()).toMatchObject({ ahead: 0, error: null });
});

/** Changes the remote's branch as someone could with plain git. */
function tamper(clone, change, ...commitOptions) {
  const top = scratchFolder();
  clone.git('clone', '-q', '-b', 'agboard/board', clone.remote, top);
  change(top);
  for (const args of [
    ['add', '-Af'],
    ['commit', '-qm', 'By hand', ...commitOptions],
    ['push', '-qf'],
  ])
    clone.git('-C', top, ...args);
}

test('a remote branch that is deleted, rewound or rewritten loses nothing', async () => {
  const [ann] = await syncedClones(1);
  await ann.add('Four');
  const files = ann.files();
  const accidents = [
    () => ann.git('-C', ann.remote, 'branch', '-f', 'agboard/board', 'agboard/board^'),
    () => tamper(ann, (top) => fs.rmSync(path.join(top, 'tasks'), { recursive: true }), '--amend'),
    () => ann.git('-C', ann.remote, 'branch', '-D', 'agboard/board'),
  ];
  for (const accident of accidents) {
    accident();
    expect(await ann.sync()).toMatchObject({ ahead: 0, error: null });
    expect(ann.files()).toEqual(files);
    expect(ann.git('-C', ann.remote, 'show', 'agboard/board:tasks/4/TASK.md')).toContain('Four');
  }
});

test('links, hidden paths and files past the limits are refused by name, and the rest arrives', async () => {
  const [ann] = await syncedClones(1);
  tamper(ann, (top) => {
    fs.symlinkSync('../../config', path.join(top, 'tasks/1/link'));
    writeFile(path.join(top, '.local/held-tasks'), 'theirs');
    fs.appendFileSync(path.join(top, 'tasks/2/TASK.md'), 'x'.repeat(3 * 2 ** 20));
    fs.appendFileSync(path.join(top, 'tasks/3/TASK.md'), 'third\n');
    fs.rmSync(path.join(top, 'BOARD.md'));
  });
  const { error } = await ann.sync();
  for (const file of ['tasks/1/link', '.local/held-tasks', 'tasks/2/TASK.md', 'BOARD.md'])
    expect(error).toContain(file);
  expect([ann.task(2).body, ann.task(3).body]).toEqual(['first\nsecond', 'first\nsecond\nthird']);
  expect(fs.readdirSync(path.join(ann.root, 'tasks/1'))).toEqual(['TASK.md']);
  expect(await ann.sync()).toMatchObject({ error: null });

  fs.symlinkSync('TASK.md', path.join(ann.root, 'tasks/1/mine'));
  expect((await ann.sync()).error).toContain('Not sent: tasks/1/mine');
});

test('a sync that was killed before it wrote its merge is finished, with what was edited meanwhile', async () => {
  const [ann, bo] = await syncedClones();
  await ann.add('Ann');
  await addNote(ann.session, 1, 'From Ann');
  await ann.sync();
  bo.goOffline();
  await bo.add('Bo');
  bo.goOnline();
  // Of the reads of whole files, the first is for the merge, and the second for writing it out.
  expect((await bo.run(['sync'], { env: killedAtGitCall(2, '"cat-file --batch"') })).signal).toBe('SIGKILL');
  expect(bo.git('rev-parse', 'agboard/board')).not.toBe(bo.git('rev-parse', 'refs/agboard/board-files'));
  await addNote(bo.session, 1, 'From Bo');
  await addNote(bo.session, 4, 'On my own task');
  await converge([bo, ann]);
  expect(await ann.titles()).toMatchObject({ 4: 'Ann', 5: 'Bo' });
  expect([1, 4, 5].map((id) => notesOf(ann.task(id)).sort())).toEqual([
    ['From Ann', 'From Bo'],
    [],
    ['On my own task'],
  ]);
});
