import path from 'node:path';
import { expect, test } from 'vitest';
import { landTask } from '../../source/operations/landing/decide.ts';
import { SLOW, scratchFolder, writeFile } from '../helpers/project.ts';
import { checkoutAt } from '../helpers/repositories.ts';
import { teamProject, until } from '../helpers/team.ts';

const PUSH = ['--land', 'auto', '--push'];

/** With a bare remote, and another clone of it. */
async function published(tasks) {
  const team = await teamProject(tasks);
  const [remote, top] = [scratchFolder(), scratchFolder()];
  team.git('init', '-q', '--bare', '-b', 'main', remote);
  team.git('remote', 'add', 'origin', remote);
  team.git('push', '-qu', 'origin', 'main');
  team.git('clone', '-q', remote, top);
  return Object.assign(team, {
    remote,
    other: checkoutAt(top),
    pushed: () => team.git('-C', remote, 'log', '--format=%s').split('\n'),
  });
}

test('a landing whose push is rejected is brought up to date and checked again', async () => {
  const team = await published(['One']);
  writeFile(path.join(team.other.top, 'theirs'), '');
  team.other.save('Theirs');
  const check = `echo $(ls) >> "$NOTES/checked"; git -C "${team.other.top}" push -q || true`;
  expect((await team.work(['--once', '--check', check, ...PUSH])).outcomes).toEqual(['1 done']);
  expect(team.note('checked')).toBe('code.txt file-1\ncode.txt file-1 theirs\n');
  expect(team.pushed()).toEqual(['One', 'Theirs', 'Begin']);
  expect(team.subjects()).toEqual(team.pushed());
});

test('Ctrl-C during the fetch before a task is no trouble with that task', async () => {
  const team = await published(['One']);
  team.git('config', 'remote.origin.uploadpack', `touch "${team.notes}/fetching"; sleep 60; :`);
  const runner = team.runner(PUSH);
  await until(() => team.note('fetching'));
  runner.kill('SIGINT');
  const { exitCode, stderr } = await runner;
  expect(exitCode).toBe(130);
  expect(stderr).not.toContain('Task 1');
});

test('the local branch stays while the remote refuses, and a later land pushes', async () => {
  const team = await published(['One']);
  team.hook('pre-push', `test -e "${team.notes}/open" || { echo Closed today; exit 1; }`);
  expect(await team.work(['--once', ...PUSH])).toMatchObject({
    outcomes: ['1 submitted'],
    stderr: expect.stringContaining('Closed today'),
  });
  expect(team.subjects()).toEqual(['Begin']);
  writeFile(path.join(team.notes, 'open'), '');
  await landTask(team.session, 1);
  expect([team.subjects(), team.pushed()]).toEqual([
    ['One', 'Begin'],
    ['One', 'Begin'],
  ]);
});

test("a task waits for a dependency's work that landed elsewhere, and knows it by its trailer", SLOW, async () => {
  const team = await published(['Elsewhere', { title: 'Here', dependsOn: [1] }]);
  const { uid } = team.task(1);
  team.writeTask(1, {
    uid,
    taskStatus: 'done',
    landed: { commit: 'a'.repeat(40), into: 'main', at: '2026-01-01T00:00:00Z' },
  });
  expect(await team.work()).toMatchObject({ outcomes: [], stderr: expect.stringContaining('The work of task 1') });
  writeFile(path.join(team.other.top, 'file-1'), '1\n');
  team.other.save(`Rebased\n\nAgboard-Task: 1 ${uid}`);
  team.other.git('push', '-q');
  team.steps(2, 'cp file-1 file-2 && finish');
  expect((await team.work(['--once', '--land', 'auto'])).outcomes).toEqual(['2 done']);
  expect([team.subjects(), team.pushed()]).toEqual([
    ['Here', 'Rebased', 'Begin'],
    ['Rebased', 'Begin'],
  ]);
});

test('--push needs an upstream', async () => {
  const team = await teamProject(['One']);
  expect(JSON.parse((await team.runner(PUSH)).stderr).error.reason).toContain('git push -u origin main');
});
