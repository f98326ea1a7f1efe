import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PERSON, scratchFolder, writeFile } from '../helpers/project.ts';
import { AGENT, scriptedProject, until } from './scripted.ts';

const DRAIN = ['--idle-timeout', 1, ...AGENT];

test('works through the board in order, and keeps stdout for its one JSON document', async () => {
  const project = scriptedProject(2);
  project.writeTask(1, { dependsOn: [2], review: true });
  const report = await project.work(DRAIN);
  expect(report).toMatchObject({ stoppedBy: 'idle_timeout', outcomes: ['2 done', '1 submitted'] });
  expect(report.stderr).toContain('The agent speaks.');
});

test('starts the agent with no shell, in the working folder, with its prompt and variables', async () => {
  const project = scriptedProject(2);
  const cwd = scratchFolder();
  writeFile(path.join(cwd, 'AGENTS.md'), 'House rules');
  const words = ['$HOME; *', '--json', '--help'];
  const { stdout } = await project.run(
    ['run', '--once', '--as', 'night', '--board', project.root, ...AGENT, ...words],
    { cwd },
  );
  expect(stdout).toMatch(/The agent speaks.\nStopped after 1 agent run.\n +done +#1 Task 1/);
  const [start, ...more] = project.starts();
  expect(more).toEqual([]);
  expect(start).toMatchObject({ task: '1', name: 'night', actor: 'ai', cwd, args: words, stdin: start.prompt });
  expect(start.prompt).toMatch(/House rules.*#1 Task 1.*already claimed for you/s);
  expect(fs.existsSync(start.promptFile)).toBe(false);
});

test('takes other work while a task is Pending, and returns with the answer in the prompt', async () => {
  const project = scriptedProject(2, { 1: [['ask']] });
  const runner = project.start(AGENT);
  await until(async () => expect((await project.task(2)).taskStatus).toBe('done'));
  expect(await project.task(1)).toMatchObject({ agentStatus: 'pending', claimedBy: project.starts()[0].name });
  await project.json('answer', 1, 'keep', '--text', 'Only paid ones', ...PERSON);
  await until(async () => expect((await project.task(1)).taskStatus).toBe('done'));
  runner.kill('SIGINT');
  await runner;
  expect(project.starts()[2].prompt).toContain('Question: Old orders?\nAnswer: Keep them — Only paid ones');
});

test('an answer that comes before the agent exits is no failed try', async () => {
  const project = scriptedProject(1, { 1: [['ask', 'get-answer']] });
  expect((await project.work(DRAIN)).outcomes).toEqual(['1 answered', '1 done']);
});

test.each([
  [[], null],
  [['--as', 'night'], 'night'],
])('a runner with %j leaves a Pending task claimed by %s', async (flags, claimedBy) => {
  const project = scriptedProject(1, { 1: [['ask']] });
  expect(await project.work(['--once', ...flags, ...AGENT])).toMatchObject({
    stoppedBy: 'once',
    outcomes: ['1 pending'],
  });
  expect(await project.task(1)).toMatchObject({ agentStatus: 'pending', claimedBy });
});

test('a condition that the agent ticked in the file finishes the task', async () => {
  const project = scriptedProject(0, { 1: [['tick-in-file']] });
  project.writeTask(1, { acceptance: [{ id: 'AC-1', text: 'Works', done: false }] });
  expect((await project.work(['--once', ...AGENT])).outcomes).toEqual(['1 done']);
});

test('runners started from one conversation have names of their own, and do each task once', async () => {
  const project = scriptedProject(6);
  const env = { CLAUDE_CODE_SESSION_ID: 'shared' };
  const reports = await Promise.all([1, 2, 3].map(() => project.work(DRAIN, { env })));
  expect(new Set(reports.map(({ agent }) => agent)).size).toBe(3);
  expect(reports.flatMap(({ outcomes }) => outcomes).sort()).toEqual([1, 2, 3, 4, 5, 6].map((id) => `${id} done`));
});

test.each([
  ['not UTF-8', Buffer.from([0xff])],
  ['over the 64KB limit', 'a'.repeat(300_000)],
])('an AGENTS.md that is %s stops no run', async (warning, content) => {
  const project = scriptedProject(1, { 1: [['ignore-stdin', 'finish']] });
  writeFile(path.join(project.folder, 'AGENTS.md'), content);
  const report = await project.work(['--once', ...AGENT]);
  expect(report).toMatchObject({ outcomes: ['1 done'], stderr: expect.stringContaining(warning) });
});

test.each([[[]], [['--agent', 'other']], [['--task-timeout', '0', '--', 'cat']]])('run %j is refused', async (args) => {
  const project = scriptedProject(1);
  expect((await project.start(args)).exitCode).toBe(2);
  expect((await project.task(1)).history).toEqual([]);
});
