import path from 'node:path';
import { expect, test } from 'vitest';
import { releaseTask } from '../../../source/operations/claims/claims.ts';
import { addTasks } from '../../../source/operations/tasks/batch.ts';
import { addNote, addTask } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { conversation } from '../../helpers/live-hook.ts';
import { SLOW, writeFile } from '../../helpers/project.ts';
import { converge, syncedClones } from '../../helpers/synced.ts';

const kindsOf = (task) => task.history.map(({ kind }) => kind);

test('of two machines one gets the task, and the other the next or a refusal', SLOW, async () => {
  const [ann, bo] = await syncedClones();
  const offers = await Promise.all([ann.claim('agent'), bo.claim('agent')]);
  expect(offers.map(({ task, provisional }) => [task.id, provisional]).sort()).toEqual([
    [1, undefined],
    [2, undefined],
  ]);
  await ann.claim('first', { id: 3 });
  await expect(bo.claim('second', { id: 3 })).rejects.toMatchObject({ code: 'task_claimed' });

  await releaseTask(ann.agent('first'), 3);
  await ann.sync();
  expect((await bo.claim('second')).task.id).toBe(3);
  await converge([ann, bo]);
  expect([1, 2].map((id) => kindsOf(ann.task(id)))).toEqual([
    ['create', 'claim'],
    ['create', 'claim'],
  ]);
});

test("a new task's ID is agreed before anyone hears it", async () => {
  const [ann, bo] = await syncedClones();
  await ann.add('Ann');
  const added = await addTasks(
    bo.session,
    [
      { key: 'a', title: 'First' },
      { title: 'Second', dependsOn: ['a'] },
    ],
    {},
  );
  const [first, second] = added.map(({ task }) => task);
  expect([first.id, second.id].sort()).toEqual([5, 6]);
  expect([second.dependsOn, kindsOf(first), added[0].provisional]).toEqual([[first.id], ['create'], undefined]);
  await converge([ann, bo]);
  expect(await ann.titles()).toMatchObject({ 4: 'Ann', [first.id]: 'First', [second.id]: 'Second' });
});

test('offline, a claim is provisional. The first to reach the remote wins whatever the clocks say, and Done beats it', async () => {
  const [ann, bo] = await syncedClones();
  bo.goOffline();
  for (const id of [1, 2]) {
    await ann.claim('online', { id });
    expect(await bo.json('claim', id, '--as', 'offline')).toMatchObject({ provisional: true });
  }
  await addNote(bo.agent('offline'), 1, 'My work');
  const inAnHour = new Date(Date.now() + 3_600_000).toISOString().replace(/\.\d+/, '');
  bo.edit('tasks/1/TASK.md', /(?<=at: "?)[\dT:-]+Z(?![\s\S]*\bat: )/, inAnHour);
  await moveTask(bo.agent('offline'), 2, 'done');
  const hook = conversation(bo, {}, ['--agent', 'claude', '--as', 'offline']);
  await hook();
  bo.goOnline();
  await converge([bo, ann]);
  expect([bo.task(1).claimedBy, bo.task(2).taskStatus]).toEqual(['online', 'done']);
  expect(bo.task(1).history).toContainEqual(expect.objectContaining({ at: inAnHour, reason: 'My work' }));
  expect((await hook()).lost).toMatchObject([{ id: 1, claimedBy: 'online' }]);
});

test('a provisional ID that was taken is renumbered, and its agent is kept from the other task', async () => {
  const [ann, bo] = await syncedClones();
  bo.goOffline();
  expect(await addTask(bo.agent('worker'), { title: 'Bo' })).toMatchObject({ task: { id: 4 }, provisional: true });
  await ann.add('Ann');
  bo.goOnline();
  await bo.sync();
  await expect(addNote(bo.agent('worker'), 4, 'Mine')).rejects.toMatchObject({ code: 'task_renumbered' });
  expect(await bo.titles()).toMatchObject({ 4: 'Ann', 5: 'Bo' });
});

test('a claim that must be agreed is not made offline, and the error says why', async () => {
  const [ann] = await syncedClones(1);
  const files = ann.files();
  ann.goOffline();
  const refusal = { code: 'remote_unavailable', message: expect.stringContaining("origin can't be reached") };
  for (const _ of [1, 2]) await expect(ann.claim('runner', { mustBeAgreed: true })).rejects.toMatchObject(refusal);
  expect(ann.files()).toEqual(files);
  ann.goOnline();
  expect(await ann.claim('runner', { mustBeAgreed: true })).toMatchObject({ task: { id: 1 } });
});

test("a lone command's change reaches the remote by itself", async () => {
  const [ann] = await syncedClones(1);
  await ann.run(['history', 'add', 1, '--reason', 'In the background'], { env: { AGBOARD_SYNC: '' } });
  const onRemote = () => ann.git('-C', ann.remote, 'show', 'agboard/board:tasks/1/TASK.md');
  await expect.poll(onRemote, { timeout: 30_000, interval: 200 }).toContain('In the background');
  // Waits for the background process to be through with the folder.
  await ann.sync();
});

test(
  'a plan that a teammate has imported is not imported again, and doctor finds one that was offline',
  SLOW,
  async () => {
    const [ann, bo] = await syncedClones();
    const importing = (clone, name) => {
      writeFile(path.join(clone.top, name), `- [ ] From ${name}\n`);
      return clone.json('import', name);
    };
    await importing(ann, 'PLAN.md');
    expect(await importing(bo, 'PLAN.md')).toMatchObject({ imported: 0, skipped: 1 });

    bo.goOffline();
    await importing(ann, 'TODO.md');
    expect((await importing(bo, 'TODO.md')).warnings).toEqual([expect.stringContaining('provisional')]);
    bo.goOnline();
    await bo.sync();
    expect((await bo.json('doctor')).problems).toContainEqual(
      expect.objectContaining({ file: 'tasks/6/TASK.md', reason: expect.stringContaining('same item as task 5') }),
    );
  },
);
