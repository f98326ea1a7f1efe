// What people do to the board's branch with git, and clones that have not heard of it.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { initBoard } from '../../../source/operations/boards/boards.ts';
import { diagnose } from '../../../source/operations/boards/doctor.ts';
import { commitFiles, withBranch } from '../../../source/operations/sync/exchange.ts';
import { joinBoard, startSyncing, stopSyncing } from '../../../source/operations/sync/moving.ts';
import { readSyncStatus } from '../../../source/operations/sync/status.ts';
import { addNote } from '../../../source/operations/tasks/content.ts';
import { createBoard } from '../../../source/store/create-board.ts';
import { scratchFolder, writeFile } from '../../helpers/project.ts';
import { checkoutAt, clones } from '../../helpers/repositories.ts';
import { converge, freshClone, syncedAt, syncedClones } from '../../helpers/synced.ts';

const BRANCH = 'agboard/board';
const reasons = async ({ root, top }) => (await diagnose(root, top)).map(({ reason }) => reason).join('\n');

test.each(['the main checkout', 'a linked worktree'])(
  'the branch stays put in %s, and commits there are merged',
  async (place) => {
    const [ann, bo] = await syncedClones();
    const top = place === 'the main checkout' ? ann.top : scratchFolder();
    if (top === ann.top) ann.git('checkout', '-q', BRANCH);
    else ann.git('worktree', 'add', '-q', top, BRANCH);
    const there = checkoutAt(top);
    const before = there.state();
    await bo.add('From Bo');
    await ann.claim('bot', { id: 3 });
    expect(there.state()).toEqual(before);

    fs.appendFileSync(path.join(top, 'tasks/1/TASK.md'), 'third\n');
    fs.rmSync(path.join(top, 'tasks/2'), { recursive: true });
    writeFile(path.join(top, 'tasks/4/TASK.md'), '---\nuid: aaaaaaaaaaaaaaaa\ntitle: By hand\n---\n');
    there.save();
    await converge([ann, bo]);
    expect(await bo.titles()).toEqual({ 1: 'One', 3: 'Three', 4: 'From Bo', 5: 'By hand' });
    expect([bo.task(1).body, bo.task(3).claimedBy]).toEqual(['first\nsecond\nthird', 'bot']);

    there.git('checkout', '-q', '--detach');
    await ann.sync();
    expect(ann.git('rev-parse', BRANCH)).toBe(ann.git('rev-parse', `origin/${BRANCH}`));
  },
);

test('a commit that someone makes there while a sync runs is not overwritten', async () => {
  const [ann] = await syncedClones(1);
  await withBranch(ann.root, async (branch) => {
    ann.git('checkout', '-q', BRANCH);
    fs.appendFileSync(path.join(ann.top, 'tasks/1/TASK.md'), 'third\n');
    ann.git('commit', '-qam', 'By hand');
    ann.git('checkout', '-q', 'main');
    await addNote(ann.session, 2, 'Meanwhile');
    await commitFiles(branch);
  });
  await ann.sync();
  expect(ann.task(1).body).toBe('first\nsecond\nthird');
});

test('it stays put during a rebase too, which detaches HEAD', async () => {
  const [ann] = await syncedClones(1);
  ann.git('checkout', '-q', BRANCH);
  ann.git('-c', 'sequence.editor=sed -i.old 1s/pick/edit/', 'rebase', '-i', '--root');
  const before = ann.git('rev-parse', BRANCH);
  await ann.add('Four');
  expect(ann.git('rev-parse', BRANCH)).toBe(before);
});

test.each([
  ['reset to the code', ['reset', '-q', '--hard', 'main']],
  ['merged with the code', ['merge', '-q', '--allow-unrelated-histories', '--no-edit', 'main']],
])('a branch that was %s is left out, here and on the remote', async (_, accident) => {
  const [ann] = await syncedClones(1);
  ann.git('checkout', '-q', BRANCH);
  ann.git(...accident);
  ann.git('checkout', '-q', 'main');
  const mixed = ann.git('rev-parse', BRANCH);
  await addNote(ann.session, 1, 'Still sent');
  const files = ann.files();
  expect(await ann.sync()).toMatchObject({ ahead: 0, error: expect.stringContaining('git branch -m') });
  expect([ann.files(), ann.git('rev-parse', BRANCH)]).toEqual([files, mixed]);
  expect(await reasons(ann)).toContain("has the code's history");
  ann.git('branch', '-m', BRANCH, 'mixed');

  ann.git('push', '-qf', 'origin', `mixed:${BRANCH}`);
  const advice = expect.stringContaining(`git push origin --delete ${BRANCH}`);
  expect((await ann.sync()).error).toEqual(advice);
  expect(await readSyncStatus(ann.root)).toMatchObject({ behind: 0, error: advice });
  await expect(joinBoard(freshClone(ann).top, undefined)).rejects.toMatchObject({ message: advice });
  ann.git('push', '-q', 'origin', '--delete', BRANCH);
  expect((await ann.sync()).error).toBeNull();
  expect([ann.files(), ann.git('rev-parse', BRANCH)]).toEqual([files, ann.git('rev-parse', `origin/${BRANCH}`)]);
});

test('sync says what it took in, and not what it sent', async () => {
  const [ann, bo] = await syncedClones();
  await addNote(ann.session, 1, 'From Ann');
  await ann.add('Fixes #12');
  bo.goOffline();
  await bo.add('Bo');
  await addNote(bo.session, 2, 'From Bo');
  bo.goOnline();
  expect((await bo.text('sync')).split('\n')).toEqual([
    'Took in 3 changes:',
    '  Task 4 is now task 5: Bo',
    '  Change task 1 (note): One',
    '  Add task 4: Fixes #12',
    'In step with origin.',
  ]);
  expect((await ann.json('sync')).takenIn).toEqual(['Change task 2 (note): Two', 'Add task 5: Bo']);
  expect(await ann.sync()).not.toHaveProperty('takenIn');
  const { status } = await joinBoard(freshClone(ann).top, undefined);
  expect(status.takenIn.map((line) => line.split(':')[0])).toEqual([1, 2, 3, 4, 5].map((id) => `Add task ${id}`));
});

/** Bo's clone is from before the project had a board, and has not fetched since Ann began to sync hers. */
async function earlyClone() {
  const [ann, bo] = await clones();
  await startSyncing(ann.root);
  fs.rmSync(bo.root, { recursive: true });
  bo.save();
  return [syncedAt(ann.top), syncedAt(bo.top), bo];
}

test('init in a clone from before `sync init` joins the board', async () => {
  const [ann, bo] = await earlyClone();
  expect(await initBoard(bo.top, 'other')).toMatchObject({ hasJoined: true, root: bo.root });
  expect(bo.files()).toEqual(ann.files());
});

test('doctor names a second board that was made offline, and its remedy keeps the shared one as it is', async () => {
  const [ann, bo, second] = await earlyClone();
  bo.goOffline();
  expect((await initBoard(bo.top, 'zoo')).isNew).toBe(true);
  await second.add('Mine');
  bo.goOnline();
  bo.git('fetch', '-q');
  expect(await reasons(second)).toMatch(/second board.*"shop".*`agboard sync init`/);
  const inner = path.join(bo.top, 'inner');
  fs.mkdirSync(inner);
  await createBoard(inner, { id: 'f'.repeat(32), name: 'inner', createdAt: null });
  expect(await reasons({ root: path.join(inner, '.agboard'), top: inner })).not.toContain('second board');

  const settings = ann.read('BOARD.md');
  await startSyncing(second.root);
  await converge([bo, ann]);
  expect(await ann.titles()).toEqual({ 1: 'One', 2: 'Two', 3: 'Three', 4: 'Mine' });
  expect(ann.read('BOARD.md')).toBe(settings);
});

test('doctor names a copy whose board has moved, but not one that was moved back on purpose', async () => {
  const [ann, bo] = await clones();
  const { root } = await startSyncing(ann.root);
  bo.git('fetch', '-q');
  expect(await reasons(bo)).toContain('`agboard sync` joins it');
  await stopSyncing(root);
  expect(await reasons(ann)).toBe('');
});
