import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { PERSON } from '../helpers/project.ts';
import { AGENT, isAlive, scriptedProject, until } from './scripted.ts';

const ONCE = ['--once', ...AGENT];
const DRAIN = ['--idle-timeout', 1, ...AGENT];
const FREE = { agentStatus: 'idle', claimedBy: null };

const allEnded = (project) => until(() => expect(project.starts()[0].processes.filter(isAlive)).toEqual([]));

test.each([
  ['crash', 'was ended by SIGKILL'],
  ['fail', 'exited with code 3'],
  ['release', 'exited with code 0'],
])('an agent that does a %s is recorded, and its task is free', async (action, ending) => {
  const project = scriptedProject(1, { 1: [[action]] });
  expect((await project.work(ONCE)).outcomes).toEqual(['1 failed']);
  const task = await project.task(1);
  expect(task).toMatchObject(FREE);
  expect(task.history.at(-1)).toMatchObject({ kind: 'failed-try', reason: expect.stringContaining(ending) });
  await allEnded(project);
});

test('--task-timeout ends an agent that hangs, and its children', async () => {
  const project = scriptedProject(1);
  const agent = ['sh', '-c', 'sleep 600 & echo $! > child; wait'];
  expect((await project.work(['--task-timeout', 2, '--once', '--', ...agent])).outcomes).toEqual(['1 failed']);
  const child = Number(fs.readFileSync(path.join(project.folder, 'child'), 'utf8'));
  await until(() => expect(isAlive(child)).toBe(false));
  const task = await project.task(1);
  expect(task).toMatchObject(FREE);
  expect(task.history.at(-1).reason).toContain('limit of 2 s');
});

test.each([
  ['SIGINT', 130, ['hang']],
  ['SIGTERM', 143, ['hang', 'resist']],
])('%s ends the agent and its children, and leaves no claim', async (signal, exitCode, step) => {
  const project = scriptedProject(2, { 1: [['ask']], 2: [step] });
  const runner = project.start(['--as', 'night', ...AGENT]);
  await until(() => expect(project.starts()).toHaveLength(2));
  process.kill(runner.pid, signal);
  const result = await runner;
  expect(result.exitCode).toBe(exitCode);
  expect(JSON.parse(result.stdout)).toMatchObject({ stoppedBy: 'signal', tries: [{}, { outcome: 'interrupted' }] });
  await until(() => expect(project.starts()[1].processes.filter(isAlive)).toEqual([]));
  expect(await project.task(1)).toMatchObject({ agentStatus: 'pending', claimedBy: null });
  const task = await project.task(2);
  expect(task).toMatchObject(FREE);
  expect(task.history.map(({ kind }) => kind)).toEqual(['claim', 'release']);
});

test('a runner whose log has lost its reader stops, and leaves no claim', async () => {
  const project = scriptedProject(2);
  const runner = project.start(['--', 'sh', '-c', 'until [ -e closed ]; do sleep 0.05; done']);
  await until(async () => expect((await project.task(1)).agentStatus).toBe('running'));
  runner.stderr.destroy();
  await once(runner.stderr, 'close');
  fs.writeFileSync(path.join(project.folder, 'closed'), '');
  expect((await runner).exitCode).toBe(141);
  expect(await project.task(1)).toMatchObject(FREE);
  expect((await project.task(2)).history).toEqual([]);
});

test.each([
  ['a missing program', '', ['--', 'no-such-agent'], 'invalid_argument', 'no such program', []],
  ['a file that is no program', '', ['--', '.agboard/BOARD.md'], 'invalid_argument', 'not executable', []],
  ['a folder for a program', '', ['--', './.agboard'], 'invalid_argument', 'not executable', []],
  ["a template that can't be parsed", '\n{{ task', AGENT, 'file_invalid', 'prompt.md:2', []],
  ['an undefined variable', '\n{{ nothing }}', AGENT, 'file_invalid', 'prompt.md:2', ['claim', 'release']],
])('%s stops the runner, and leaves no claim', async (_, template, command, code, message, entries) => {
  const project = scriptedProject(2);
  project.write('prompt.md', template);
  const { stdout, stderr } = await project.start(command);
  expect(stdout).toBe('');
  expect(JSON.parse(stderr.split('\n').at(-1)).error).toMatchObject({
    code,
    message: expect.stringContaining(message),
  });
  expect(await project.task(1)).toMatchObject(FREE);
  expect((await project.task(1)).history.map(({ kind }) => kind)).toEqual(entries);
  expect((await project.task(2)).history).toEqual([]);
});

test('a task that is removed, or whose file is broken, holds up no other', async () => {
  const project = scriptedProject(3, { 1: [['get-removed']], 2: [['break-file']] });
  const runner = project.start(AGENT);
  await until(async () => expect((await project.task(3)).taskStatus).toBe('done'));
  runner.kill('SIGINT');
  const { stdout, stderr } = await runner;
  expect(JSON.parse(stdout).tries.slice(0, 2)).toMatchObject([{ outcome: 'withdrawn' }, { outcome: 'unreadable' }]);
  expect(stderr).toContain('agboard release 2');
});

describe('after two failed tries', () => {
  /** Two runners try once each, which shows that the count is the board's. */
  async function failedTwice(plan = []) {
    const project = scriptedProject(1, { 1: [['fail'], ['fail'], ...plan] });
    await project.work(ONCE);
    expect((await project.work(ONCE)).outcomes).toEqual(['1 asked']);
    return project;
  }

  test('the runner asks, and moves on', async () => {
    const project = scriptedProject(2, { 1: [['fail'], ['fail']] });
    expect((await project.work(DRAIN)).outcomes).toEqual(['1 failed', '1 asked', '2 done']);
    const { pendingRequest, claimedBy } = await project.task(1);
    expect(claimedBy).toBe(null);
    expect(pendingRequest.question).toContain('exited with code 3');
    expect(pendingRequest.choices.map(({ id }) => id)).toEqual(['retry', 'human', 'draft']);
  });

  test('"retry" gives two more, with the note in the prompt', async () => {
    const project = await failedTwice([['fail'], ['fail']]);
    await project.json('answer', 1, 'retry', '--text', 'Start the database first', ...PERSON);
    expect((await project.work(DRAIN)).outcomes).toEqual(['1 failed', '1 asked']);
    expect(project.starts()[2].prompt).toContain('Start the database first');
  });

  test.each([
    ['human', { assignee: 'human' }, ['--assignee', 'ai']],
    ['draft', { isDraft: true }, ['--no-draft']],
  ])('"%s" takes effect at once, and lasts until the person hands the task back', async (choice, fields, handBack) => {
    const project = await failedTwice();
    await project.json('answer', 1, choice, ...PERSON);
    expect(await project.task(1)).toMatchObject({ ...FREE, ...fields });
    await project.json('edit', 1, ...handBack, ...PERSON);
    expect((await project.work(ONCE)).outcomes).toEqual(['1 done']);
  });
});
