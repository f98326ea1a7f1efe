import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { copyExampleBoard, examplePath } from '../../source/operations/boards/example.ts';
import { readBoard } from '../../source/operations/reading/lists.ts';
import { showTask } from '../../source/operations/reading/show.ts';
import { moveTask } from '../../source/operations/tasks/lanes.ts';
import { boardProject, COMMAND, scratchFolder, sessionOf } from '../helpers/project.ts';
import { KEYS, openTerminal } from '../helpers/terminal.mjs';

const eventually = (check) => vi.waitFor(check, { timeout: 50_000, interval: 100 });

function setUp() {
  const project = boardProject();
  const temporary = scratchFolder();
  const env = { ...project.env, TMPDIR: temporary, AGBOARD_BOARD: project.root, AGBOARD_ACTOR: 'human' };
  const copyRoot = () => path.join(temporary, fs.readdirSync(temporary)[0], '.agboard');
  function open() {
    const terminal = openTerminal(process.execPath, [COMMAND, 'demo'], { cwd: project.folder, env });
    onTestFinished(() => terminal.close());
    return terminal;
  }
  function expectNoTrace() {
    expect(fs.readdirSync(temporary)).toEqual([]);
    expect(fs.readdirSync(project.root)).toEqual(['BOARD.md']);
    expect(fs.existsSync(path.join(env.AGBOARD_HOME, 'boards.json'))).toBe(false);
  }
  return { run: (...args) => project.run(['demo', ...args], { env }), open, copyRoot, expectNoTrace };
}

test('the example board has no problems, and its copy looks current', async () => {
  const copy = copyExampleBoard();
  onTestFinished(copy.remove);
  const { problems, tasks } = await readBoard(copy.root);
  expect(problems).toEqual([]);
  const running = [...tasks.values()].filter((task) => task.agentStatus === 'running');
  const minutesAgo = running.map((task) => Math.floor((Date.now() - Date.parse(task.updatedAt)) / 60_000));
  expect(minutesAgo.map((minutes) => minutes >= 1 && minutes < 10)).toEqual([true, true]);
});

test('without a terminal the story is played as text', async () => {
  const { run, expectNoTrace } = setUp();
  const { stdout, stderr, exitCode } = await run();
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(/scripted.*agboard claim 15.*Asks: .*agboard wait.*agboard answer 15 best.*moved to Done/s);
  expectNoTrace();
});

test('--json gives the task that the real commands left', async () => {
  const { task } = JSON.parse((await setUp().run('--json')).stdout);
  expect(task).toMatchObject({ taskStatus: 'done', requestAnswers: [{ choiceId: 'best' }] });
  expect(task.history.find(({ kind }) => kind === 'claim')).toMatchObject({ actor: 'ai', by: 'scripted' });
});

test('a signal ends the text and removes the copy', async () => {
  const { run, expectNoTrace } = setUp();
  const demo = run();
  demo.stdout.once('data', () => demo.kill('SIGINT'));
  expect((await demo).exitCode).toBe(130);
  expectNoTrace();
});

test('on the board, the person answers and the agent finishes', { timeout: 120_000 }, async () => {
  const { open, copyRoot, expectNoTrace } = setUp();
  const terminal = open();
  await terminal.waitFor('scripted agent');
  await terminal.waitFor('scripted asks', 60_000);
  terminal.type('a');
  await terminal.waitFor('Refuse the second');
  terminal.type(`3${KEYS.enter}`);
  await eventually(async () => expect((await showTask(copyRoot(), 15)).taskStatus).toBe('done'));
  expect((await showTask(copyRoot(), 15)).history.map(({ reason }) => reason).join()).toContain('coupon is refused');
  terminal.type(KEYS.ctrl('c'));
  expect((await terminal.exited).exitCode).toBe(0);
  expectNoTrace();
});

test('the agent lets go when its question is withdrawn', async () => {
  const copy = copyExampleBoard();
  onTestFinished(copy.remove);
  const agent = execa(process.execPath, [examplePath('scripted-agent.mjs'), copy.folder]);
  onTestFinished(() => void agent.kill());
  await eventually(async () => expect((await showTask(copy.root, 15)).agentStatus).toBe('pending'));
  await moveTask(sessionOf(copy), 15, 'todo');
  expect((await agent).stdout).toMatch(/Stops: .*withdrawn/);
  expect(await showTask(copy.root, 15)).toMatchObject({ taskStatus: 'todo', claimedBy: null });
});

test('quitting in the middle of the story removes the copy', async () => {
  const { open, expectNoTrace } = setUp();
  const terminal = open();
  await terminal.waitFor('● scripted');
  terminal.type('q');
  expect((await terminal.exited).exitCode).toBe(0);
  expect(terminal.screen()).toContain('The demo board is removed');
  expectNoTrace();
});

test.each(['SIGTERM', 'SIGHUP'])('%s removes the copy, even while the board loads', async (signal) => {
  const { open, copyRoot, expectNoTrace } = setUp();
  const terminal = open();
  await vi.waitFor(copyRoot, { timeout: 30_000, interval: 5 });
  terminal.kill(signal);
  await terminal.exited;
  expectNoTrace();
});
