import { expect, onTestFinished, test, vi } from 'vitest';
import { settleLeftovers } from '../../../source/operations/landing/leftovers.ts';
import { projectOnGitHub } from '../../helpers/pull-requests.ts';

async function offered(tasks) {
  const team = await projectOnGitHub(tasks);
  await team.start(1, { a: '1' });
  await team.asPerson('land', 1, '--pr');
  return team;
}

test('a pull request that was merged into another branch has landed only when the target has its work', async () => {
  const team = await offered(['One', { title: 'Two', dependsOn: [1] }]);
  team.onRemote('branch', 'release', 'main');
  await team.github.call('PATCH', '/pulls/1', { base: 'release' });
  const commit = await team.merge(1);
  await team.asPerson('land', 1);
  expect(team.task(1)).toMatchObject({ taskStatus: 'doing', landed: null, branch: 'agboard/1-one' });
  expect(team.task(1).pendingRequest.question).toContain('was merged into release, so main lacks the work');
  expect((await team.json('show', 2)).task.blockedBy).toEqual([1]);

  team.onRemote('branch', '--force', 'main', 'release');
  await team.work(['--land', 'pr', '--task', 1]);
  expect(team.task(1)).toMatchObject({ taskStatus: 'done', landed: { commit, into: 'main' }, pendingRequest: null });
}, 120_000);

test('after a merge into another branch, another try opens a pull request into the target', async () => {
  const team = await offered(['One']);
  team.onRemote('branch', 'release', 'main');
  await team.github.call('PATCH', '/pulls/1', { base: 'release' });
  await team.merge(1);
  await team.asPerson('land', 1);
  await team.asPerson('answer', 1, 'retry');
  await team.asPerson('land', 1, '--pr');
  expect(await team.pull(2)).toMatchObject({ state: 'open', base: { ref: 'main' } });
}, 120_000);

test('an update finds the pull request by its number', async () => {
  const team = await offered(['One']);
  team.github.mock = ({ url }) => (url.searchParams.has('head') ? { body: [] } : undefined);
  await team.asPerson('land', 1, '--pr', '--message', 'Reworded');
  expect(await team.pulls()).toMatchObject([{ title: 'Reworded' }]);
}, 120_000);

test('a pull request that only waits is asked about less and less often, down to once a minute', async () => {
  const team = await offered(['One']);
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const seconds = [];
  for (let second = 0; second <= 300; second += 5) {
    const before = team.github.requests.length;
    await settleLeftovers(team.person);
    if (team.github.requests.length > before) seconds.push(second);
    vi.setSystemTime(Date.now() + 5000);
  }
  expect(seconds).toEqual([0, 5, 10, 20, 35, 55, 80, 115, 170, 230, 290]);
}, 120_000);
