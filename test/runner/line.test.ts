// The line, the blame for a failing check, and work ahead of review.

import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { discardTask, landTask, landTasks } from '../../source/operations/landing/decide.ts';
import { sendBackTask } from '../../source/operations/review/send-back.ts';
import { setProjectDefaults } from '../../source/operations/trust/approve.ts';
import { workPath } from '../../source/store/work/place.ts';
import { newWorktreePath } from '../../source/store/work/worktree-files.ts';
import { SLOW, scratchFolder, writeFile } from '../helpers/project.ts';
import { checkoutAt } from '../helpers/repositories.ts';
import { teamProject, until, WRITE_AND_FINISH } from '../helpers/team.ts';

const AUTO = ['--land', 'auto'];
const failedTries = (task) => task.history.filter(({ kind }) => kind === 'failed-try');
const stages = (team, ids) => Promise.all(ids.map(async (id) => (await team.json('show', id)).stage));
const logging = (team) => `echo $(ls file-* 2> /dev/null) >> "${team.notes}/checks"`;
const checked = (team) => team.note('checks').trimEnd().split('\n');

async function startedByHand(count, check) {
  const team = await teamProject(Array.from({ length: count }, (_, index) => `Task ${index + 1}`));
  for (let id = 1; id <= count; id++) await team.start(id, { [`file-${id}`]: `${id}\n` });
  await setProjectDefaults(team.person, { check: check(team) });
  return team;
}

test('candidates are checked at the same time, each on the one before it, and those very commits land', async () => {
  const allBegun = (team) => `until [ $(wc -l < "${team.notes}/checks") -ge 3 ]; do sleep 0.05; done`;
  const team = await startedByHand(3, (each) => `git rev-parse HEAD >> "${each.notes}/checks"; ${allBegun(each)}`);
  await landTasks(team.session, [1, 2, 3], { checks: 3 });
  expect(team.subjects()).toEqual(['Task 3', 'Task 2', 'Task 1', 'Begin']);
  expect(checked(team).toSorted()).toEqual(team.git('rev-list', '-3', 'main').split('\n').toSorted());
  team.expectNothingLeft();
});

test('with one place for checks, no two run at once, also across processes', async () => {
  const team = await startedByHand(
    2,
    ({ notes }) => `mkdir "${notes}/busy" || touch "${notes}/clash"; sleep 0.3; rmdir "${notes}/busy"`,
  );
  await Promise.all([1, 2].map((id) => team.asPerson('land', id, '--checks', 1)));
  expect(() => team.note('clash')).toThrow();
  expect(team.subjects()).toHaveLength(3);
});

test('only the task at fault is blamed, and those behind it are rebuilt and land', async () => {
  const team = await startedByHand(3, () => 'test ! -e file-1');
  await expect(landTasks(team.session, [1, 2, 3], { checks: 3 })).rejects.toMatchObject({
    code: 'check_failed',
    reason: expect.stringContaining('These have landed: 2, 3.'),
  });
  expect([1, 2, 3].map((id) => failedTries(team.task(id)).length)).toEqual([1, 0, 0]);
  expect(team.subjects()).toEqual(['Task 3', 'Task 2', 'Begin']);
});

test('a conflict with work ahead waits for its outcome', async () => {
  const team = await startedByHand(2, () => 'test ! -e file-1');
  for (const { worktree, taskId } of team.records()) writeFile(path.join(worktree, 'code.txt'), `${taskId}\n`);
  await expect(landTasks(team.session, [1, 2], { checks: 2 })).rejects.toMatchObject({ code: 'check_failed' });
  expect(team.file('code.txt')).toBe('2\n');
});

test("a check takes up no agent's place", async () => {
  const team = await teamProject(['One', 'Two']);
  const check = 'until [ -e "$NOTES/prompt-2-1" ]; do sleep 0.05; done';
  expect((await team.work(['--check', check, ...AUTO])).outcomes).toEqual(['1 done', '2 done']);
});

test('a check that passes when run again lands the work, and is called flaky', async () => {
  const team = await startedByHand(1, ({ notes }) => `! mkdir "${notes}/failed"`);
  await landTask(team.session, 1);
  expect(
    team
      .task(1)
      .history.slice(-2)
      .map(({ kind }) => kind),
  ).toEqual(['flaky', 'finish']);
});

test(
  'on a red target one task goes back and is told, the other waits, none starts, and all go on once it is green',
  SLOW,
  async () => {
    const team = await teamProject(['One', 'Two', 'Three'], { files: { broken: '' } });
    team.everyStep(`until [ -e "$NOTES/prompt-2-1" ]; do sleep 0.05; done; ${WRITE_AND_FINISH}`);
    await team.asPerson('edit', 3, '--draft');
    const flags = ['--jobs', 2, '--idle-timeout', 1, '--check', 'test ! -e broken', ...AUTO];
    await team.runner(flags);
    await team.asPerson('edit', 3, '--no-draft');
    const { exitCode, stdout } = await team.runner(flags);
    expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({ exitCode: 1, stoppedBy: 'target_red', tries: [] });
    const first = team.task(1).agentStatus === 'pending' ? 1 : 2;
    expect([first, 3 - first, 3].map((id) => failedTries(team.task(id)).length)).toEqual([2, 0, 0]);
    expect(team.prompt(first, 2)).toContain('without your work too');
    expect(team.task(3).branch).toBe(null);

    team.git('rm', '-q', 'broken');
    team.git('commit', '-qm', 'Mend');
    expect((await team.work(flags)).outcomes.toSorted()).toEqual([`${3 - first} done`, '3 done']);
  },
);

test('on a red target, --task still starts, and a candidate that passes lands', SLOW, async () => {
  const team = await teamProject(['Fails', 'Mends'], { files: { broken: '' } });
  team.steps(2, 'rm broken; finish');
  const flags = ['--once', '--check', 'test ! -e broken', ...AUTO];
  await team.work(flags);
  expect((await team.work(['--task', 2, ...flags])).outcomes).toEqual(['2 done']);
});

async function chain() {
  const team = await teamProject(['One', { title: 'Two', dependsOn: [1] }, { title: 'Three', dependsOn: [2] }]);
  team.everyStep(
    'cat file-* > "$NOTES/seen-$AGBOARD_TASK"; echo "$AGBOARD_TASK" >> "file-$AGBOARD_TASK"; agboard ac check "$AGBOARD_TASK" 1; finish',
  );
  const flags = ['--ahead', '--check', logging(team)];
  return { team, flags };
}

test('ahead, a chain is wholly submitted, lands only in order, and is not checked again', SLOW, async () => {
  const { team, flags } = await chain();
  expect((await team.work(flags.slice(1))).stderr).toMatch(/1 more task can start.*--ahead/);
  expect((await team.work(flags)).outcomes).toEqual(['2 submitted', '3 submitted']);
  expect(team.note('seen-3')).toBe('1\n2\n');
  expect((await team.json('diff', 3)).files).toMatchObject([{ path: 'file-3' }]);
  await expect(landTask(team.session, 3)).rejects.toMatchObject({
    code: 'land_blocked',
    message: expect.stringContaining('tasks 1, 2'),
  });
  await landTasks(team.session, [3, 1, 2]);
  expect(team.subjects()).toEqual(['Three', 'Two', 'One', 'Begin']);
  expect(checked(team)).toEqual(['file-1', 'file-1 file-2', 'file-1 file-2 file-3']);
  team.expectNothingLeft();
});

test(
  'work on top waits for a send-back below, is checked again with no agent, and never carries discarded work',
  SLOW,
  async () => {
    const { team, flags } = await chain();
    await team.work(flags);
    await sendBackTask(team.session, 1, { reason: 'Once more' });
    expect(await stages(team, [1, 2, 3])).toEqual(['ready', 'held', 'held']);
    await team.work(flags);
    expect(await stages(team, [1, 2, 3])).toEqual(['review', 'review', 'review']);
    expect([checked(team).length, team.task(2).runs.length]).toEqual([6, 1]);

    await discardTask(team.session, 1);
    expect(await stages(team, [2, 3])).toEqual(['held', 'held']);
    await expect(landTask(team.session, 2)).rejects.toMatchObject({ code: 'land_blocked' });
    await team.asPerson('edit', 2, '--remove-depends-on', 1);
    await landTasks(team.session, [2, 3]);
    expect(team.git('diff', '--name-only', 'main~2', 'main')).toBe('file-2\nfile-3');
  },
);

test('when reworked work lands at once, what was checked on its old version is checked again', SLOW, async () => {
  const { team, flags } = await chain();
  await team.work(flags);
  await sendBackTask(team.session, 1, { reason: 'Once more' });
  await team.work(['--task', 1, ...flags, ...AUTO]);
  expect(await stages(team, [1, 2, 3])).toEqual(['done', 'unchecked', 'held']);
  await team.work(flags);
  await landTask(team.session, 2);
  expect(await stages(team, [3])).toEqual(['review']);
});

test('a file of discarded work that a dependent has changed comes back to it as a marked conflict', SLOW, async () => {
  const team = await teamProject(['One', { title: 'Two', dependsOn: [1] }]);
  team.steps(1, 'echo discarded > shared; finish', 'touch other; finish');
  team.steps(2, 'echo two >> shared; finish', 'cp shared "$NOTES/shared"; agboard ac check 2 1', 'true');
  await team.work(['--ahead']);
  await discardTask(team.session, 1);
  await team.work(['--ahead', ...AUTO]);
  expect(team.note('shared')).toMatch(/^<{7} .*\ndiscarded\ntwo\n={7}\n>{7} the other side deleted it\n$/);
  expect(team.prompt(2, 2)).toContain('redone or discarded');
  expect([team.subjects(), team.task(2).submittedAt]).toEqual([['One', 'Begin'], null]);
});

test('a pushed landing is reverted with a push, and unlanded work that depends on it then waits', SLOW, async () => {
  const team = await teamProject(['One', { title: 'Two', dependsOn: [1], review: true }]);
  const remote = scratchFolder();
  team.git('init', '-q', '--bare', remote);
  team.git('remote', 'add', 'origin', remote);
  team.git('push', '-qu', 'origin', 'main');
  await team.work(['--push', ...AUTO]);
  await team.asPerson('revert', 1);
  expect(team.git('--git-dir', remote, 'log', '-1', '--format=%s', 'main')).toBe('Revert "One"');
  await expect(landTask(team.session, 2)).rejects.toMatchObject({ code: 'land_blocked' });
  expect(await team.json('digest')).toMatchObject({ waiting: [], holdups: [{ id: 2 }] });
});

test('work that is merged by hand together with the work below it has landed with that merge', SLOW, async () => {
  const { team, flags } = await chain();
  await team.work(flags);
  team.git('merge', '--no-ff', '-qm', 'By hand', team.task(2).branch);
  await landTasks(team.session, [1, 2, 3]);
  expect(team.task(2).landed.commit).toBe(team.git('rev-parse', 'main~1'));
  expect(team.subjects().slice(0, 2)).toEqual(['Three', 'By hand']);
});

test('of a chain whose first task conflicts, `land` names that conflict', SLOW, async () => {
  const { team, flags } = await chain();
  await team.work(flags);
  team.commit({ 'file-1': 'mine\n' });
  await expect(landTasks(team.session, [1, 2])).rejects.toMatchObject({ code: 'land_conflict' });
});

test('the digest does not list as landed what a git revert has undone', async () => {
  const team = await teamProject(['One']);
  await team.work(['--once', ...AUTO]);
  team.git('revert', '--no-edit', 'HEAD');
  expect(await team.json('digest')).toMatchObject({ landed: [], holdups: [{ id: 1 }] });
});

test('with --push, a red target that a colleague has mended on the remote goes on', SLOW, async () => {
  const team = await teamProject(['One', 'Two'], { files: { broken: '' } });
  const remote = scratchFolder();
  team.git('clone', '-q', '--bare', '.', remote);
  team.git('remote', 'add', 'origin', remote);
  team.git('push', '-qu', 'origin', 'main');
  const flags = ['--once', '--push', '--check', 'test ! -e broken', ...AUTO];
  await team.work(flags);
  await discardTask(team.session, 1);
  const other = checkoutAt(scratchFolder());
  other.git('clone', '-q', remote, '.');
  other.git('rm', '-q', 'broken');
  other.git('-c', 'user.name=Tester', '-c', 'user.email=tester@example.invalid', 'commit', '-qm', 'Mend');
  other.git('push', '-q');
  expect((await team.work(flags)).outcomes).toEqual(['1 done']);
});

test('a revert does not go unchecked because the note of how the work was checked is damaged', async () => {
  const team = await teamProject(['One']);
  await team.work(['--once', '--check', 'true', ...AUTO]);
  const file = workPath(team.root, 'landed', `${team.task(1).uid}.json`);
  writeFile(file, '');
  expect((await team.error('revert', 1, '--actor', 'human')).message).toContain(file);
  expect((await team.run(['doctor'])).stdout).toContain(file);
});

test('after the bottom of a stack has landed, the team goes on building on the rest', SLOW, async () => {
  const { team, flags } = await chain();
  for (const id of [1, 2]) await team.work(['--task', id, '--once', ...flags]);
  await landTask(team.session, 1);
  expect((await team.work(flags)).outcomes).toEqual(['3 submitted']);
  expect(await stages(team, [2, 3])).toEqual(['review', 'review']);
});

test('revert undoes all of a task that landed twice, or that was merged by hand as several commits', SLOW, async () => {
  const team = await teamProject(['Twice', 'By hand']);
  await team.start(1, { first: '1\n' });
  await landTask(team.session, 1);
  await team.asPerson('mv', 1, 'todo');
  await team.start(1, { second: '2\n' });
  await landTask(team.session, 1);
  team.steps(2, 'for file in a b; do echo $file > $file; git add $file; git commit -qm $file; done; finish');
  await team.work(['--once']);
  team.git('merge', '-q', '--ff-only', 'agboard/2-by-hand');
  await landTask(team.session, 2);
  await team.asPerson('revert', 1, 2);
  expect(team.git('ls-tree', '--name-only', 'main')).toBe('.agboard\ncode.txt');
});

test('work that is in the line is not discarded after it has landed, but refused at once', async () => {
  const team = await teamProject(['One']);
  await team.work(['--once', '--check', 'touch "$NOTES/checks"; while [ -e "$NOTES/hold" ]; do sleep 0.1; done']);
  fs.renameSync(path.join(team.notes, 'checks'), path.join(team.notes, 'hold'));
  team.commit({ moved: '' });
  const landing = team.asPerson('land', 1);
  await until(() => team.note('checks'));
  await expect(discardTask(team.session, 1)).rejects.toMatchObject({ code: 'task_claimed' });
  fs.rmSync(path.join(team.notes, 'hold'));
  await landing;
});

test('the folder of a check of the target that was killed is removed by the next runner', async () => {
  const team = await teamProject();
  team.git('worktree', 'add', '-q', '--detach', `${newWorktreePath(team.root, 'target')}.check`);
  await team.work();
  team.expectNothingLeft();
});
