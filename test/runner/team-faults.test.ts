import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { releaseTask } from '../../source/operations/claims/claims.ts';
import { archiveTasks } from '../../source/operations/tasks/archive.ts';
import { editTask } from '../../source/operations/tasks/content.ts';
import { moveTask } from '../../source/operations/tasks/lanes.ts';
import { listRunners } from '../../source/operations/team/agents.ts';
import { freeStranded } from '../../source/operations/team/presence.ts';
import { tryTaskLock } from '../../source/operations/workspace/held-work.ts';
import { Breaker } from '../../source/runner/breaker.ts';
import { readBoard } from '../../source/store/reading/read-board.ts';
import { acquireLock } from '../../source/store/writing/lock.ts';
import { SLOW } from '../helpers/project.ts';
import { HANG, listenTo, teamProject, until, WRITE_AND_FINISH } from '../helpers/team.ts';
import { isAlive } from './scripted.ts';

const AUTO = ['--land', 'auto'];
const ended = (pids) => until(() => expect(pids.filter(isAlive)).toEqual([]));
const untilFree = (team) => until(() => tryTaskLock(team.root, team.task(1).uid).release());
const failedTries = (task) => task.history.filter(({ kind }) => kind === 'failed-try');
const wait = (name) => `until [ -e "$NOTES/${name}" ]; do sleep 0.05; done`;

test('taking a task away ends its agent, and is no failed try', SLOW, async () => {
  const team = await teamProject(['Released', 'Moved', 'Drafted', 'Given', 'Archived', 'Stopped']);
  const ids = [1, 2, 3, 4, 5, 6];
  for (const id of ids) team.steps(id, id === 6 ? `touch begun; ${HANG}` : HANG);
  const runner = team.runner(['--jobs', 6]);
  const pids = (await Promise.all(ids.map(team.hanging))).flat();
  await until(async () =>
    expect((await team.json('agents')).agents).toMatchObject(
      ids.map((taskId) => ({ taskId, phase: 'working', pid: pids[taskId * 2 - 1] })),
    ),
  );

  await releaseTask(team.session, 1);
  await moveTask(team.session, 2, 'todo');
  await editTask(team.session, 3, { isDraft: true });
  await editTask(team.session, 4, { assignee: 'human' });
  await archiveTasks(team.session, [5]);
  expect(await team.asPerson('stop', 6)).toEqual({ stopped: [6] });
  await ended(pids);
  await until(() => expect(team.records().map(({ taskId }) => taskId)).toEqual([1, 2, 3, 4, 6]));
  runner.kill('SIGINT');
  await runner;
  expect(ids.flatMap((id) => failedTries(team.task(id)))).toEqual([]);
  expect(team.task(6).isDraft).toBe(true);
  expect((await team.json('diff', 6)).files).toMatchObject([{ path: 'begun' }]);
});

test("a killed runner's agent and check end, and the next runner takes up their tasks", SLOW, async () => {
  const team = await teamProject(['Working', 'Checking']);
  team.steps(1, `touch early; ${HANG}`);
  const runner = team.runner([
    '--jobs',
    2,
    '--check',
    `if [ ! -e "$NOTES/pids-2" ]; then touch junk; ${HANG}; fi`,
    ...AUTO,
  ]);
  const pids = (await Promise.all([1, 2].map(team.hanging))).flat();
  runner.kill('SIGKILL');
  await ended(pids);
  expect((await team.json('agents')).agents).toEqual([]);
  expect((await team.work(AUTO)).outcomes).toEqual(['2 done', '1 done']);
  expect([1, 2].map((id) => team.filesOf(team.task(id).landed.commit))).toEqual([['early', 'file-1'], ['file-2']]);
  team.expectNothingLeft();
});

test.each([
  ['its own name', []],
  ['a given name', ['--as', 'night']],
])('a claim that a stash hid is freed when it comes back, for a killed runner with %s', SLOW, async (_, name) => {
  const team = await teamProject(['One']);
  team.steps(1, HANG);
  const killed = team.runner([...AUTO, ...name]);
  await team.hanging(1);
  killed.kill('SIGKILL');
  await untilFree(team);
  team.git('stash', '-q');
  const runner = team.runner(AUTO);
  await until(() => expect(listRunners(team.root)[0].notices.join()).toContain('Git has rewound the board'));
  team.git('stash', 'pop', '-q');
  await until(() => expect(team.task(1).taskStatus).toBe('done'));
  runner.kill('SIGINT');
  await runner;
});

test("a killed runner's claim is freed again when git puts it back", SLOW, async () => {
  const team = await teamProject(['One']);
  team.steps(1, HANG);
  const killed = team.runner(AUTO);
  await team.hanging(1);
  killed.kill('SIGKILL');
  await untilFree(team);
  team.save('Claimed');
  await team.work(['--label', 'none']);
  expect(team.task(1).claimedBy).toBe(null);
  team.git('reset', '-q', '--hard');
  await team.asPerson('recover', '--forget');
  expect((await team.json('show', 1)).stage).toBe('interrupted');
  expect((await team.work(AUTO)).outcomes).toEqual(['1 done']);
});

test("a team frees a claim of its own that no job has, and not a namesake's", SLOW, async () => {
  const team = await teamProject(['One', 'Two']);
  await team.json('claim', 2, '--as', 'night-2');
  const file = `${team.root}/tasks/1/TASK.md`;
  team.steps(1, `cp "${file}" "$NOTES/claimed"; ${WRITE_AND_FINISH}`);
  const runner = team.runner(['--as', 'night']);
  await until(() => expect(team.task(1).runs).toHaveLength(1));
  fs.writeFileSync(file, team.note('claimed'));
  await until(() => team.prompt(1, 2));
  runner.kill('SIGINT');
  await runner;
  expect(team.task(2).claimedBy).toBe('night-2');
});

test('a claim that cannot be freed stops no runner', async () => {
  const team = await teamProject(['One']);
  await team.json('claim', 1, '--as', 'night-1');
  const [task] = (await readBoard(team.root)).open.values();
  fs.writeFileSync(`${team.root}/tasks/1/TASK.md`, '');
  await expect(freeStranded(team.agentSession, { name: 'night', jobs: 1 }, [task])).resolves.toBe(undefined);
});

test('a task whose file breaks during its setup holds up no other', async () => {
  const team = await teamProject(['One', 'Two']);
  const setup = `[ "$AGBOARD_TASK" != 1 ] || : > "${team.root}/tasks/1/TASK.md"`;
  const { stderr } = await team.runner(['--idle-timeout', 1, '--setup', setup, ...AUTO]);
  expect(team.task(2).taskStatus).toBe('done');
  expect(stderr).toContain('Task 1 is passed over for now.');
});

test.each(['agent', 'check'])(
  "the next runner is not idle while a killed runner's %s is slow to end",
  SLOW,
  async (slow) => {
    const team = await teamProject(['One']);
    const linger = `if [ ! -e "$NOTES/pids-1" ]; then trap '' TERM; ${HANG}; fi`;
    if (slow === 'agent') team.steps(1, linger);
    const runner = team.runner([...(slow === 'check' ? ['--check', linger] : []), ...AUTO]);
    await team.hanging(1);
    await until(async () => expect((await team.json('agents')).agents).toHaveLength(1));
    runner.kill('SIGKILL');
    expect((await team.work(AUTO)).outcomes).toEqual(['1 done']);
    team.expectNothingLeft();
  },
);

test('a runner that is killed as the target moves lands its task once', async () => {
  const team = await teamProject(['One']);
  team.hook('post-merge', 'kill -9 "$(cat "$NOTES/runner")"');
  const runner = team.runner(AUTO);
  fs.writeFileSync(`${team.notes}/runner`, String(runner.pid));
  expect((await runner).signal).toBe('SIGKILL');
  expect(team.task(1).taskStatus).toBe('doing');
  expect((await team.work(AUTO)).outcomes).toEqual(['1 done']);
  expect(team.subjects()).toEqual(['One', 'Begin']);
  expect(team.task(1).landed.commit).toBe(team.git('rev-parse', 'main'));
  team.expectNothingLeft();
});

test.each([
  ['a broken agent', ['--jobs', 1], 'echo Please log in; exit 1'],
  ['a failing setup', ['--jobs', 1, '--setup', 'echo Please log in; exit 1'], WRITE_AND_FINISH],
  ['a broken agent without worktrees', [], 'echo Please log in >&2; exit 1'],
])('%s pauses the runner at the third try', async (_, flags, step) => {
  const team = await teamProject(['One', 'Two', 'Three']);
  team.everyStep(step);
  const { stdout, stderr, exitCode } = await team.run(['run', '--json', '--idle-timeout', 1, ...flags, ...team.agent]);
  expect({ exitCode, ...JSON.parse(stdout) }).toMatchObject({
    exitCode: 1,
    stoppedBy: 'failures',
    tries: [{}, {}, {}],
  });
  expect(stderr).toMatch(/Please log in/);
  expect(stderr).toContain(
    `The ${flags.includes('--setup') ? 'setup' : 'agent'} keeps failing at once, and is paused for 1m`,
  );
  expect([1, 2, 3].map((id) => failedTries(team.task(id)).length)).toEqual([2, 0, 0]);
  expect(team.task(2)).toMatchObject({ agentStatus: 'idle', claimedBy: null });
});

test('pauses grow to fifteen minutes, and excused failures count once another task gets somewhere', async ({
  onTestFinished,
}) => {
  vi.useFakeTimers({ now: 0, toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const [minutes, counted] = [[], []];
  const breaker = new Breaker(null, ({ until: end }) => minutes.push((Date.parse(end) - Date.now()) / 60_000));
  for (let taskId = 1; taskId <= 8; taskId++) {
    expect(breaker.noteQuickFailure({ taskId, count: async () => void counted.push(taskId) }, '')).toBe(taskId >= 3);
    if (breaker.pause) vi.setSystemTime(Date.parse(breaker.pause.until));
  }
  expect(minutes).toEqual([1, 2, 4, 8, 15, 15]);
  await breaker.noteProgress(8);
  expect(counted).toEqual([3, 4, 5, 6, 7]);
  expect(breaker.isSuspect).toBe(false);
});

test('a check that hangs is ended with its children, and fails', SLOW, async () => {
  const team = await teamProject(['One']);
  const { outcomes } = await team.work(['--once', '--check', HANG, '--check-timeout', 1, ...AUTO]);
  expect(outcomes).toEqual(['1 check_failed']);
  await ended(await team.hanging(1));
  expect(failedTries(team.task(1))).toMatchObject([{ reason: expect.stringContaining('limit of 1 s') }]);
});

test('the log is private, and escape sequences in it are inert', async () => {
  const team = await teamProject(['One']);
  team.steps(1, String.raw`printf '\033[31mred\033[0m \033]0;title\007 \010\n'; ${WRITE_AND_FINISH}`);
  await team.work(['--once', '--check', 'echo checked']);
  const text = await team.text('logs', 1);
  expect(text).toMatch(/^red .*\nThe agent exited with code 0\.\n\$ echo checked\nchecked\nThe --check command passed/);
  expect([...text].filter((character) => character < ' ' && character !== '\n')).toEqual([]);
  const logs = `${team.records()[0].worktree}/../../logs`;
  expect([logs, `${logs}/${fs.readdirSync(logs)[0]}`].map((file) => fs.statSync(file).mode & 0o077)).toEqual([0, 0]);
});

test.each([[['--jobs', 1, ...AUTO]], [[]]])(
  'a runner with %j waits out a board that is away, and follows a renumbered task',
  async (flags) => {
    const team = await teamProject(['One']);
    team.steps(1, `touch begun; ${wait('go')}`);
    const runner = team.run(['run', '--json', '--once', ...flags, ...team.agent]);
    const said = listenTo(runner);
    await until(() => team.prompt(1));
    const lock = await acquireLock(team.root);
    fs.renameSync(team.root, `${team.root}-away`);
    lock.release();
    fs.renameSync(`${team.root}-away/tasks/1`, `${team.root}-away/tasks/2`);
    fs.writeFileSync(`${team.notes}/go`, '');
    await until(() => expect(said()).toContain('Waiting for the board'));
    fs.mkdirSync(`${team.root}-away/tasks/1`);
    fs.writeFileSync(`${team.root}-away/tasks/1/TASK.md`, '---\ntitle: Of another clone\n---\n');
    fs.renameSync(`${team.root}-away`, team.root);
    expect(JSON.parse((await runner).stdout).tries).toMatchObject([{ outcome: 'failed' }]);
    expect(team.task(1).history).toEqual([]);
    expect(failedTries(team.task(2))).toHaveLength(1);
  },
);
