import path from 'node:path';
import { expect, test } from 'vitest';
import { diagnose } from '../../../source/operations/boards/doctor.ts';
import { landTask } from '../../../source/operations/landing/decide.ts';
import { noticeReverts, revertTasks } from '../../../source/operations/landing/revert.ts';
import { setProjectDefaults } from '../../../source/operations/trust/approve.ts';
import { SLOW, scratchFolder, writeFile } from '../../helpers/project.ts';
import { teamProject } from '../../helpers/team.ts';

async function landed(tasks) {
  const team = await teamProject(tasks);
  for (const id of tasks.map((_, index) => index + 1)) {
    await team.start(id, { [`file-${id}`]: `${id}\n` });
    await landTask(team.session, id);
  }
  return team;
}

const REVERTED = { taskStatus: 'todo', isDraft: true, landed: null, branch: null };

test('a revert goes through the check that the work had, and the task can be done again', SLOW, async () => {
  const team = await teamProject([{ title: 'One', acceptance: ['Works'] }]);
  team.everyStep('echo 1 > file-1; agboard ac check 1 1');
  const flags = ['--once', '--land', 'auto', '--check', 'ls >> "$NOTES/checked"'];
  await team.work(flags);
  const { commit } = team.task(1).landed;
  expect((await team.run(['revert', 1, '--json'])).stderr).toContain('human_only');
  const reason = path.join(scratchFolder(), 'reason');
  writeFile(reason, 'Too slow, fixes #3\n');
  const { tasks } = await team.asPerson('revert', 1, '--reason-file', reason);
  expect(tasks).toMatchObject([{ ...REVERTED, acceptance: [{ done: false }] }]);
  expect(team.git('log', '-1', '--format=%B')).toMatch(
    new RegExp(`^Revert "One"\n\nToo slow.*\n\nThis reverts commit ${commit}\\.$`),
  );
  expect(team.git('log', '-1', '--format=%B')).not.toContain('#3');
  expect(team.git('diff', 'main~2', 'main')).toBe('');
  expect(team.note('checked')).toBe('code.txt\nfile-1\ncode.txt\n');

  await team.asPerson('edit', 1, '--no-draft');
  expect((await team.work(flags)).outcomes).toEqual(['1 done']);
  expect(await noticeReverts(team.session)).toEqual([]);
  expect(team.file('file-1')).toBe('1\n');
  team.expectNothingLeft();
});

test('landed dependents must be named too, and one commit undoes them all', async () => {
  const team = await landed(['One', { title: 'Two', dependsOn: [1] }, 'Three']);
  await expect(revertTasks(team.session, [1])).rejects.toMatchObject({
    code: 'land_blocked',
    reason: expect.stringContaining('revert 1 2'),
  });
  expect(await revertTasks(team.session, [1, 2])).toMatchObject([REVERTED, REVERTED]);
  expect(team.subjects()[0]).toBe('Revert tasks 1, 2');
  expect(team.filesOf('main')).toEqual(['file-1', 'file-2']);
  await expect(revertTasks(team.session, [1])).rejects.toMatchObject({ code: 'invalid_state_for_column' });
});

test('a conflict or a failed check changes nothing', async () => {
  const team = await landed(['One', 'Two']);
  team.commit({ 'file-1': 'edited since\n' });
  await setProjectDefaults(team.person, { check: 'test -e file-2' });
  const state = () => [team.git('rev-parse', 'main'), team.state(), team.readTask(1), team.readTask(2)];
  const before = state();
  await expect(revertTasks(team.session, [2, 1])).rejects.toMatchObject({ code: 'land_conflict' });
  await expect(revertTasks(team.session, [2])).rejects.toMatchObject({ code: 'check_failed' });
  expect(state()).toEqual(before);
  team.expectNothingLeft();
});

test('a revert by hand is noticed before a dependent starts, unless it was reverted in turn', async () => {
  const team = await landed(['One', 'Two']);
  await team.json('add', 'Three', '--depends-on', 1);
  team.git('revert', '--no-edit', 'HEAD');
  team.git('revert', '--no-edit', 'HEAD');
  team.git('revert', '--no-edit', team.task(1).landed.commit);
  expect((await diagnose(team.root)).filter(({ field }) => field === 'landed')).toMatchObject([
    { file: 'tasks/1/TASK.md' },
  ]);
  expect((await team.work()).outcomes).toEqual([]);
  expect([team.task(1), team.task(2)]).toMatchObject([REVERTED, { taskStatus: 'done' }]);
});
