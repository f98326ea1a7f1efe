import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { addEpic, editEpic } from '../../../source/operations/epics.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { addConditions, tickConditions } from '../../../source/operations/tasks/conditions.ts';
import { addNote, editTask } from '../../../source/operations/tasks/content.ts';
import { readBoard } from '../../../source/store/reading/read-board.ts';
import { clones, DRIVERS, finish, publish, WAYS } from '../../helpers/repositories.ts';

const reasons = (task) => task.history.map(({ reason }) => reason);

describe.each(DRIVERS)('with the driver %s', (driver) => {
  describe.each(Object.keys(WAYS))('a %s', (way) => {
    test('unites two changes to one task, with their comments and unknown keys', async () => {
      const [ann, bo] = await clones({ driver });
      for (const [clone, name] of [
        [ann, 'ann'],
        [bo, 'bo'],
      ]) {
        await addNote(clone.session, 1, `Note of ${name}`);
        await editTask(clone.session, 1, { addLabels: [name] });
        clone.edit('tasks/1/TASK.md', 'title: One\n', `title: One\n# Comment of ${name}\n${name}Estimate: 007\n`);
      }
      publish(ann);
      bo.save();

      expect(WAYS[way](bo)).toBe(driver === 'registered');
      if (driver !== 'registered') {
        expect(bo.readTask(1)).toMatch(/<<<<<<<[\s\S]*>>>>>>>/);
        expect((await readBoard(bo.root)).problems).toMatchObject([
          { file: 'tasks/1/TASK.md', severity: 'error', reason: expect.stringContaining('agboard resolve') },
        ]);
        expect((await finish(bo)).settled).toEqual(['tasks/1/TASK.md']);
      }
      expect(bo.task(1).labels.toSorted()).toEqual(['ann', 'bo']);
      expect(reasons(bo.task(1))).toEqual(expect.arrayContaining(['Note of ann', 'Note of bo']));
      for (const name of ['ann', 'bo'])
        expect(bo.readTask(1)).toContain(`# Comment of ${name}\n${name}Estimate: 007\n`);
      expect(bo.git('status', '--short')).toBe('');
    });

    test('renumbers the task that is not upstream, with its assets and references', async () => {
      const [ann, bo] = await clones({ driver, subfolder: way === 'rebase' ? 'apps/my shop' : '' });
      await addEpic(ann.session, 'SHOP', { priority: [1] });
      publish(ann);
      bo.git('pull', '-q');
      for (const [clone, name, dependent] of [
        [ann, 'Ann', 1],
        [bo, 'Bo', 2],
      ]) {
        await clone.add(name);
        clone.write('tasks/4/assets/shot.png', `Picture of ${name}`);
        await editTask(clone.session, dependent, { addDependsOn: [4] });
        await editTask(clone.session, 3, { addDependsOn: [4] });
        await editEpic(clone.session, 'SHOP', { priority: name === 'Ann' ? [4, 1] : [1, 4] });
      }
      await bo.add('After Bo', { dependsOn: [4] });
      bo.writeBoard({ priority: [5, 4] });
      publish(ann);
      bo.save();

      expect(WAYS[way](bo)).toBe(false);
      expect((await finish(bo)).renumbered).toEqual([{ from: 4, to: 6, title: 'Bo' }]);
      expect(await bo.titles()).toEqual({ 1: 'One', 2: 'Two', 3: 'Three', 4: 'Ann', 5: 'After Bo', 6: 'Bo' });
      expect([1, 2, 3, 5].map((id) => bo.task(id).dependsOn.toSorted())).toEqual([[4], [6], [4, 6], [6]]);
      expect([4, 6].map((id) => bo.read(`tasks/${id}/assets/shot.png`))).toEqual(['Picture of Ann', 'Picture of Bo']);
      expect(bo.task(6).history.at(-1)).toMatchObject({ kind: 'renumber', reason: expect.stringContaining('task 4') });
      expect(bo.readTask(4)).toBe(ann.readTask(4));
      const { epics, settings } = await readBoard(bo.root);
      expect([epics.get('SHOP').priority, settings.priority]).toEqual([
        [4, 1, 6],
        [5, 6],
      ]);
      expect(bo.git('status', '--short')).toBe('');
    });
  });

  test.each([
    ['merge', false],
    ['merge', true],
    ['rebase', true],
  ])('a %s never blends a removed task into a similar new one (attachment: %s)', async (way, hasAttachment) => {
    const [ann, bo] = await clones({ driver });
    const body = Array.from({ length: 30 }, (_, line) => `Step ${line} of the release`).join('\n');
    await editTask(ann.session, 3, { body });
    publish(ann);
    bo.git('pull', '-q');
    await removeTask(ann.session, 3);
    await ann.add('Three again');
    // With the same last history entry, nothing but the file's closing comment is left for git to trip over.
    await editTask(ann.session, 4, { body });
    publish(ann);
    expect(ann.git('show', '--name-status', '--format=')).toMatch(/^R\d+/m);
    await addNote(bo.session, 3, 'Meant for three');
    if (hasAttachment) bo.write('tasks/3/assets/log.txt', 'log');
    bo.save();

    expect(WAYS[way](bo)).toBe(false);
    expect((await finish(bo)).kept).toEqual(['tasks/3/TASK.md']);
    expect(await bo.titles()).toMatchObject({ 3: 'Three', 4: 'Three again' });
    expect(reasons(bo.task(3))).toContain('Meant for three');
    expect(bo.readTask(4)).toBe(ann.readTask(4));
    expect(bo.git('ls-files', '*log.txt')).toBe(hasAttachment ? '.agboard/tasks/3/assets/log.txt' : '');
    expect(bo.git('status', '--short')).toBe('');
  });

  test('a rebase of several commits keeps each tick on its own condition', async () => {
    const [ann, bo] = await clones({ driver });
    await addConditions(bo.session, 1, ['Of Bo', 'Also of Bo']);
    bo.save();
    await tickConditions(bo.session, 1, ['AC-1'], true);
    bo.save();
    await bo.add('Four');
    bo.save();
    await addConditions(ann.session, 1, ['Of Ann']);
    ann.edit('tasks/1/TASK.md', /at: \d{4}(?![\s\S]* at: )/, 'at: 2999');
    publish(ann);

    if (!WAYS.rebase(bo)) await finish(bo);
    expect(bo.task(1).acceptance).toEqual([
      { id: 'AC-1', text: 'Of Ann', done: false },
      { id: 'AC-3', text: 'Of Bo', done: true },
      { id: 'AC-2', text: 'Also of Bo', done: false },
    ]);
    expect(bo.git('rev-list', '--count', 'origin/main..main')).toBe('3');
  });
});

test.each(DRIVERS)(
  'with the driver %s, an edit made by hand stays out of a task that git takes for a rename',
  async (driver) => {
    const [ann, bo] = await clones({ driver });
    await removeTask(ann.session, 3);
    ann.write('tasks/4/TASK.md', bo.readTask(3).replace(/uid: .*/, 'uid: another'));
    publish(ann);
    bo.edit('tasks/3/TASK.md', 'second', 'second, meant for three');
    bo.save();

    // With no driver at all git sees no conflict, so it must be told to stop.
    expect(bo.tryGit('pull', '--no-rebase', '--no-commit')).toBe(driver === 'absent');
    await finish(bo);
    expect([3, 4].map((id) => bo.task(id).body)).toEqual(['first\nsecond, meant for three', 'first\nsecond']);
  },
);

test('with agboard unreachable, changes to distant lines still merge', async () => {
  const [ann, bo] = await clones({ driver: 'unreachable' });
  ann.edit('tasks/1/TASK.md', 'title: One', 'title: First');
  publish(ann);
  bo.edit('tasks/1/TASK.md', 'second', 'last');
  bo.save();
  expect(WAYS.merge(bo)).toBe(true);
  expect(bo.task(1)).toMatchObject({ title: 'First', body: 'first\nlast' });
});

describe('a task that needs a new ID while commits remain', () => {
  async function collide(driver, later) {
    const [ann, bo] = await clones({ driver });
    await ann.add('Ann');
    publish(ann);
    await bo.add('Bo');
    bo.save();
    await later(bo);
    bo.save();
    bo.git('fetch', '-q');
    return bo;
  }

  test.each([
    ['registered', 'git rebase --merge'],
    ['absent', 'git rebase --apply'],
    ['unreachable', 'git checkout -b picks origin/main; git cherry-pick ..main'],
  ])('with the driver %s, `%s` changes nothing, and the commands that it gives work', async (driver, script) => {
    const bo = await collide(driver, (clone) => editTask(clone.session, 1, { addDependsOn: [4] }));
    const run = (line) => bo.tryGit(...line.trim().split(' ').slice(1));
    expect(script.split(';').map(run).at(-1)).toBe(false);
    const before = bo.state();
    const error = await bo.error('resolve');
    expect(error).toMatchObject({ code: 'git_failed', message: expect.stringContaining('Nothing was changed') });
    expect(bo.state()).toEqual(before);

    expect(error.reason.split('\n').slice(1, 3).map(run)).toEqual([true, false]);
    await finish(bo);
    expect(await bo.titles()).toMatchObject({ 4: 'Ann', 5: 'Bo' });
    expect(bo.task(1).dependsOn).toEqual([5]);
  });

  test('commits that leave the board alone are no obstacle', async () => {
    const bo = await collide('absent', (clone) => clone.write(path.join('..', 'code.txt'), 'more code\n'));
    expect(WAYS.rebase(bo)).toBe(false);
    await finish(bo);
    expect(await bo.titles()).toMatchObject({ 4: 'Ann', 5: 'Bo' });
  });
});
