import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parseComment } from '../../../source/model/team/review.ts';
import { showTask } from '../../../source/operations/reading/show.ts';
import { sendBackTask } from '../../../source/operations/review/send-back.ts';
import { moveTask } from '../../../source/operations/tasks/lanes.ts';
import { teamProject } from '../../helpers/team.ts';

const commenting = (team, ...comments) => sendBackTask(team.session, 1, { typed: comments.map(parseComment) });

async function submitted() {
  const team = await teamProject(['Coupons'], { files: { 'gone.txt': 'bye\n' } });
  const worktree = await team.start(1, { 'a:b.txt': 'one\r\ntwo\r\nthree\r\n' });
  fs.rmSync(path.join(worktree, 'gone.txt'));
  await moveTask(team.agentSession, 1, 'done');
  return team;
}

test('send-back --comment gives the agent each comment with its file, line and code', async () => {
  const team = await submitted();
  const { task } = await team.asPerson(
    'send-back',
    1,
    '--comment',
    './a:b.txt:2-3:At 10:30: why?',
    '--comment',
    'gone.txt:1:Keep it',
  );
  expect(task.acceptance).toMatchObject([
    { text: 'See the review comments on a:b.txt:2-3, gone.txt:1 (removed)', done: false },
  ]);
  const { stdout } = await team.run(['prompt', '--task', 1]);
  expect(stdout).toMatch(/a:b.txt:2-3: At 10:30: why\?\n +> two\n +> three\n[\s\S]*Keep it\n +> bye/);
});

test('a comment that fits no line is refused, and nothing is sent', async () => {
  const team = await submitted();
  for (const typed of ['a.txt', 'a.txt:0:x', 'a.txt:3-2:x', 'a.txt:1: ', ':1:x'])
    expect(() => parseComment(typed)).toThrow('is not a comment');
  await expect(commenting(team, 'a:b.txt:1:Fine', 'a:b.txt:4:x')).rejects.toThrow('has 3 lines');
  await expect(commenting(team, 'missing.txt:1:x')).rejects.toThrow('has no file missing.txt');
  await expect(commenting(team, `a:b.txt:1:${'x'.repeat(6001)}`)).rejects.toThrow('6,000');
  expect((await showTask(team.root, 1)).history.at(-1).kind).toBe('submit');
});

test('without a branch, code is quoted from the project, but never from a file that git ignores', async () => {
  const team = await teamProject(['Coupons'], {
    files: { 'a.txt': 'one\n', '.gitignore': '.env\n', '.env': 'private\n' },
  });
  await moveTask(team.session, 1, 'done');
  const { task } = await commenting(team, 'a.txt:1:A', '.env:1:B', 'none.txt:1:C');
  expect(task.history.slice(-4, -1).map(({ reason }) => reason)).toEqual([
    'a.txt:1: A\n> one',
    '.env:1: B',
    'none.txt:1: C',
  ]);
});
