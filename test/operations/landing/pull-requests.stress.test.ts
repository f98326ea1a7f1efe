import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { discardTask, landTask } from '../../../source/operations/landing/decide.ts';
import { COMMAND } from '../../helpers/project.ts';
import { projectOnGitHub } from '../../helpers/pull-requests.ts';
import { sourceFolder } from '../../helpers/sources.ts';
import { teamProject, until } from '../../helpers/team.ts';
import { openTerminal } from '../../helpers/terminal.mjs';

const offer = (team, id = 1) => landTask(team.person, id, { isPullRequest: true });
const land = (team, id = 1) => landTask(team.person, id);
const BRANCH = 'agboard/1-one';

test('an issue becomes a draft, a task, a pull request and then Done, and its dependent starts from the merge', async () => {
  const team = await projectOnGitHub([]);
  await team.github.call('POST', '/issues', {
    title: 'Refunds fail, says @someone (fixes #9)',
    body: '- [ ] They work',
  });
  await team.json('import', '--from', 'github');
  await team.add('Announce it', { dependsOn: [1] });
  team.commit({ 'unpushed.txt': 'mine' });
  await team.asPerson('edit', 1, '--no-draft');
  team.steps(1, 'echo fixed > file-1; agboard ac check 1 AC-1');
  team.steps(2, 'cp file-1 file-2; finish');

  const runner = team.runner(['--land', 'pr', '--check', 'test -e file-1']);
  await until(() => expect(team.task(1).pullRequest).toMatch(/\/pull\/2$/));
  expect(team.task(1)).toMatchObject({ taskStatus: 'doing', submittedAt: expect.any(String) });
  const { title, body, head, base } = await team.pull(2);
  expect([title, base.ref]).toEqual(['Refunds fail, says @ someone (fixes # 9)', 'main']);
  expect(body).toMatch(/Closes #1\n.*- \[x\] They work.*test -e file-1: passed/s);
  expect(team.onRemote('diff', '--name-only', 'main', head.ref)).toBe('file-1');
  expect(team.task(2).branch).toBeNull();

  const commit = await team.merge(2);
  await until(() => expect(team.task(2).pullRequest).toMatch(/\/pull\/3$/));
  expect(team.task(1)).toMatchObject({ taskStatus: 'done', branch: null, landed: { commit, into: 'main' } });
  expect(team.onRemote('show', 'agboard/2-announce-it:file-2')).toBe('fixed');
  expect(team.subjects()[0]).toBe('By the person');
  await team.asPerson('stop');
  expect(JSON.parse((await runner).stdout).tries).toMatchObject([
    { taskId: 1, outcome: 'done' },
    { taskId: 2, outcome: 'submitted' },
  ]);
  expect(team.github.requests.filter(({ method }) => method === 'POST')).toHaveLength(2);
}, 120_000);

test.each(['merge', 'squash', 'rebase'])(
  'after an update and a %s, `land` finishes the task and fast-forwards',
  async (method) => {
    const team = await projectOnGitHub(['One']);
    const worktree = await team.start(1, { a: '1' });
    const { tasks } = await team.asPerson('land', 1, '--pr');
    const first = team.onRemote('rev-parse', BRANCH);
    await team.github.call('PATCH', '/pulls/1', { title: 'Retitled', body: `Note\n${(await team.pull(1)).body}` });
    team.pushThere('main', { moved: 'on' });
    expect(await land(team)).toMatchObject({ taskStatus: 'doing', pullRequest: tasks[0].pullRequest });
    expect(team.onRemote('rev-parse', BRANCH)).toBe(first);

    team.pushThere(BRANCH, { b: 'suggested' });
    fs.writeFileSync(path.join(worktree, 'a'), '2');
    await offer(team);
    expect(await team.pulls()).toMatchObject([{ title: 'Retitled', body: expect.stringMatching(/^Note/) }]);
    expect(team.onRemote('rev-list', BRANCH)).toContain(first);

    const commit = await team.merge(1, method);
    expect(await land(team)).toMatchObject({
      taskStatus: 'done',
      landed: { commit },
      pullRequest: tasks[0].pullRequest,
    });
    expect(['a', 'b', 'moved'].map(team.file)).toEqual(['2', 'suggested', 'on']);
    expect(team.git('for-each-ref', 'refs/agboard/kept')).toBe('');
    team.expectNothingLeft();
  },
  120_000,
);

test('closed without merging asks the person once, and another try opens a new one', async () => {
  const team = await projectOnGitHub(['One']);
  team.steps(1, 'echo 1 > a; finish', 'echo 2 > a');
  expect((await team.work(['--land', 'pr'])).tries).toMatchObject([
    { outcome: 'submitted', pullRequest: expect.any(String) },
  ]);
  await team.github.call('PATCH', '/pulls/1', { state: 'closed' });
  expect((await team.work(['--land', 'pr'])).tries).toEqual([]);
  expect(team.task(1).pendingRequest.question).toContain('closed without merging');
  await team.asPerson('answer', 1, 'retry', '--text', 'Use two');
  await team.work(['--land', 'pr']);
  expect(team.prompt(1, 2)).toContain('Use two');
  expect(team.task(1)).toMatchObject({ pullRequest: expect.stringMatching(/\/2$/), agentStatus: 'idle' });
  expect(team.onRemote('show', `${BRANCH}:a`)).toBe('2');
}, 120_000);

test("unpushed commits stay out, another's branch is left alone, and a dependent starts from the fetched target", async () => {
  const team = await projectOnGitHub(['One', { title: 'Two', dependsOn: [1] }]);
  team.onRemote('branch', BRANCH, 'main');
  team.commit({ private: 'mine' });
  await team.start(1, { a: '1' });
  await offer(team);
  expect(await team.pull(1)).toMatchObject({ title: 'One', head: { ref: `${BRANCH}-2` } });
  expect(team.onRemote('log', '--format=%s', '--name-only', `main..${BRANCH}-2`)).toBe('One\n\na');

  await team.merge(1);
  await land(team);
  expect(fs.existsSync(path.join(await team.start(2, { b: '2' }), 'a'))).toBe(true);
  await expect(land(team, 2)).rejects.toMatchObject({ code: 'land_blocked' });
  team.git('merge', '--quiet', '--no-edit', 'origin/main');
  expect(await land(team, 2)).toMatchObject({ taskStatus: 'done', pullRequest: null });
  expect(['private', 'a', 'b'].map(team.file)).toEqual(['mine', '1', '2']);
}, 120_000);

test('a bad token, a refusing hook or server, and a conflict with a reviewer lose nothing', async () => {
  const team = await projectOnGitHub(['One']);
  const worktree = await team.start(1, { a: '1' });
  team.github.mock = () => ({ status: 401, body: { message: 'Bad credentials' } });
  await expect(offer(team)).rejects.toMatchObject({ code: 'github_failed' });
  expect(JSON.parse((await team.runner(['--land', 'pr'])).stderr).error.code).toBe('github_failed');

  team.github.mock = ({ method }) =>
    method === 'POST' ? { status: 403, body: { message: 'Not allowed' } } : undefined;
  team.hook('pre-push', 'echo "Not today"; exit 1');
  await expect(offer(team)).rejects.toMatchObject({
    code: 'git_failed',
    message: expect.stringContaining('Not today'),
  });
  team.hook('pre-push', 'test -e a');
  await expect(offer(team)).rejects.toMatchObject({ code: 'github_failed' });
  team.github.mock = undefined;
  await offer(team);
  expect(team.onRemote('rev-list', '--count', `main..${BRANCH}`)).toBe('1');

  team.pushThere(BRANCH, { a: 'theirs', b: 'kept' });
  fs.writeFileSync(path.join(worktree, 'a'), 'ours');
  await expect(offer(team)).rejects.toMatchObject({ code: 'land_conflict' });
  fs.writeFileSync(path.join(worktree, 'a'), 'both');
  await offer(team);
  expect(team.onRemote('show', `${BRANCH}:a`)).toBe('both');
  expect(team.onRemote('show', `${BRANCH}:b`)).toBe('kept');
  expect((await discardTask(team.person, 1)).task.pullRequest).toBeNull();
  expect(await team.pulls()).toHaveLength(1);
}, 120_000);

test('an open board notices the merge', async () => {
  const team = await projectOnGitHub(['One']);
  await team.start(1, { a: '1' });
  await offer(team);
  await team.merge(1);
  const terminal = openTerminal(process.execPath, [COMMAND], { cwd: team.folder, env: team.env });
  await vi.waitFor(() => expect(team.task(1).taskStatus, terminal.screen()).toBe('done'), {
    timeout: 60_000,
    interval: 200,
  });
}, 120_000);

test('a spec-kit plan lands in a valid order, with its [P] tasks side by side', async () => {
  const team = await teamProject();
  const plan =
    '## Setup\n- [ ] T001 Begin\n## Build\n- [ ] T002 [P] Left\n- [ ] T003 [P] Middle\n- [ ] T004 [P] Right\n- [ ] T005 Join\n## Polish\n- [ ] T006 End';
  sourceFolder({ 'specs/001-shop/tasks.md': plan }, team.folder);
  await team.json('import', '.');
  team.save('Plan');
  // Each lists the files that it found. The three of a run go on only once all of them have started.
  const meet = 'touch "$NOTES/at-$AGBOARD_TASK"; until [ "$(ls "$NOTES" | grep -c ^at-)" = 3 ]; do sleep 0.1; done';
  const work = 'seen=$(ls | grep ^file- | xargs); echo "$seen" > "file-$AGBOARD_TASK"; finish';
  team.everyStep(work);
  for (const id of [2, 3, 4]) team.steps(id, `${meet}; ${work}`);
  await team.work(['--jobs', 4, '--land', 'auto']);
  const seen = [1, 2, 3, 4, 5, 6].map((id) => team.file(`file-${id}`).replace(/\D/g, ''));
  expect(seen).toEqual(['', '1', '1', '1', '1234', '12345']);
  team.expectNothingLeft();
}, 120_000);

test('work with a concern, or with no pass, becomes no pull request by itself', async () => {
  const team = await projectOnGitHub(['Leaks', 'Unjudged', 'Sound']);
  const passes = `echo '{"summary": "", "conditions": [], "findings": []}'`;
  team.steps(1, 'echo A=1 > .env; finish', 'true', passes);
  team.steps(2, 'touch two; finish', 'echo LGTM', 'echo LGTM');
  team.steps(3, 'touch three; finish', passes);
  await team.work(['--land', 'pr', '--reviewer', 'same']);
  expect(await team.pulls()).toMatchObject([{ title: 'Sound' }]);
  expect((await team.json('diff', 1)).verdict.result).toBe('pass');
}, 120_000);
