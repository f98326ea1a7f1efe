// What agents are handed, and what they change, after git has moved the board under them.
import { expect, test } from 'vitest';
import { finishTicked } from '../../../source/operations/change.ts';
import { claimTask } from '../../../source/operations/claims/claims.ts';
import { removeTask } from '../../../source/operations/tasks/archive.ts';
import { tickConditions } from '../../../source/operations/tasks/conditions.ts';
import { addNote } from '../../../source/operations/tasks/content.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { waitForTask } from '../../../source/operations/waits/waits.ts';
import { conversation } from '../../helpers/live-hook.ts';
import { boardProject, PERSON, SLOW, sessionOf } from '../../helpers/project.ts';
import { clones, finish, newRepository, publish, WAYS } from '../../helpers/repositories.ts';

test("an agent's old number is refused, and the hook tells it the new one", SLOW, async () => {
  const [ann, bo] = await clones();
  await ann.add('Ann', { acceptance: ['Hers'] });
  publish(ann);
  await bo.add('Bo', { acceptance: ['His'] });
  const agent = sessionOf(bo, 'ai', 'worker');
  await claimTask(agent, { id: 4 });
  const hook = conversation(bo, {}, ['--agent', 'claude', '--as', 'worker']);
  await hook();
  bo.save();
  WAYS.merge(bo);
  await finish(bo);

  expect((await hook()).renumbered).toEqual([{ from: 4, to: 5 }]);
  for (const args of [
    ['ac', 'check', 4, 'AC-1'],
    ['show', 4],
    ['claim', 4],
    ['check', 4],
    ['diff', 4],
    ['logs', 4],
    ['prompt', '--task', 4],
    ['attachment', 'ls', 4],
    ['add', 'A part of mine', '--depends-on', 4],
    ['edit', 1, '--depends-on', 4],
    ['wait', '--until', 'answer', '--task', 4],
  ]) {
    expect(await bo.error(...args, '--as', 'worker')).toMatchObject({
      code: 'task_renumbered',
      exitCode: 1,
      message: expect.stringContaining('now task 5'),
    });
  }
  expect(bo.task(4)).toMatchObject({ title: 'Ann', taskStatus: 'todo' });
  await addNote(sessionOf(bo, 'ai', 'other'), 4, 'Others may use the number.');

  await tickConditions(agent, 5, ['AC-1'], true);
  await expect(addNote(agent, 4, 'A last word.')).rejects.toMatchObject({ code: 'task_renumbered' });
  expect((await claimTask(agent, { id: 4 })).task.title).toBe('Ann');
  await addNote(agent, 4, 'Now it is mine.');
});

test('the old number is refused when another clone did the renumbering', async () => {
  const [ann, bo] = await clones();
  await ann.add('Ann');
  publish(ann);
  await bo.add('Bo');
  const agent = sessionOf(bo, 'ai', 'worker');
  await claimTask(agent, { id: 4 });
  bo.save();
  bo.git('push', '-q', 'origin', 'HEAD:feature');
  ann.tryGit('pull', '--no-rebase', 'origin', 'feature');
  await finish(ann);
  ann.git('push', '-q');
  bo.git('pull', '-q', '--ff-only');
  await expect(moveTask(agent, 4, 'done')).rejects.toMatchObject({ code: 'task_renumbered' });
});

test('the ID on the default branch wins over a pushed feature branch', async () => {
  const [, bo] = await clones();
  await bo.add('On main');
  bo.save();
  bo.git('checkout', '-qb', 'feature', 'HEAD^');
  bo.writeTask(4, { uid: 'aaaaaaaaaaaaaaaa', title: 'On the feature' });
  bo.save();
  bo.git('push', '-qu', 'origin', 'feature');
  bo.tryGit('merge', 'main');
  await finish(bo);
  expect(await bo.titles()).toMatchObject({ 4: 'On main', 5: 'On the feature' });
});

test('nothing is handed out while a rebase is stopped, and a wait goes on after it', async () => {
  const repository = await newRepository();
  await repository.add('One');
  repository.save();
  repository.write('../code.txt', 'later');
  repository.save();
  repository.git('-c', 'sequence.editor=sed -i.old 1s/pick/edit/', 'rebase', '-i', '--root');
  const agent = sessionOf(repository, 'ai');
  const refusal = { code: 'board_unavailable', message: expect.stringContaining('git rebase is unfinished') };
  await expect(claimTask(agent)).rejects.toMatchObject(refusal);
  await expect(waitForTask(agent, { timeoutSeconds: 1 })).rejects.toMatchObject(refusal);
  const problems = [expect.objectContaining({ reason: refusal.message })];
  expect(await repository.json('ls', '--ready')).toEqual({ tasks: [], problems });
  expect((await repository.json('doctor')).problems).toEqual(expect.arrayContaining(problems));

  const waiting = waitForTask(agent, { claim: true });
  repository.git('rebase', '--continue');
  expect(await waiting).toMatchObject({ task: { id: 1 } });
});

test("a stopped rebase refuses an agent's writes, the hook says so once, and git can go on", async () => {
  const repository = await newRepository();
  await repository.add('One');
  repository.writeTask(2, { acceptance: [{ id: 'AC-1', text: 'Ticked in its file', done: true }] });
  repository.save();
  repository.git('-c', 'sequence.editor=sed -i.old 1s/pick/edit/', 'rebase', '-i', '--root');
  const refusal = { code: 'board_unavailable', message: expect.stringContaining('git rebase is unfinished') };
  for (const args of [
    ['mv', 1, 'doing'],
    ['add', 'More'],
  ])
    expect(await repository.error(...args)).toMatchObject(refusal);
  const hook = conversation(repository);
  expect(await hook()).toMatchObject({ tag: 'AGBOARD_ERROR', code: refusal.code, reason: refusal.message });
  expect(await hook()).toBeNull();
  await finishTicked(repository.root);
  expect(repository.git('status', '--short')).toBe('');
  // It is the person's rebase, so they may still write.
  await repository.json('mv', 1, 'todo', ...PERSON);

  repository.git('rebase', '--continue');
  expect(await hook()).toMatchObject({ tag: 'AGBOARD_PROGRESS' });
  await repository.json('mv', 1, 'doing');
});

test('a removed task leaves no reference behind', async () => {
  const project = boardProject({ priority: [2, 1] });
  project.writeTask(1);
  project.writeTask(2, { dependsOn: [1, 3] });
  project.writeTask(3);
  project.writeEpic('API', { priority: [1] });
  await removeTask(sessionOf(project), 1);
  const { tasks, problems } = await project.json('snapshot');
  expect([tasks.find(({ id }) => id === 2).dependsOn, problems]).toEqual([[3], []]);
  expect(project.read('BOARD.md')).toContain('priority: [2]');
  expect(project.read('epics/API/EPIC.md')).not.toContain('1');
});
