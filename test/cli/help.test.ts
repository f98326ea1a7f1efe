import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { commandHelp } from '../../source/cli/help.ts';
import { CATALOG } from '../../source/commands/catalog.ts';
import { COMMANDS, GROUPS } from '../helpers/catalog.ts';
import { asking, conditions, EARLIER, writeTasks } from '../helpers/commands.ts';
import { boardProject, COMMAND, emptyProject, writeFile } from '../helpers/project.ts';

test.each(COMMANDS.map((command) => [command.name, command]))(
  '%s has a page with its flags and an example',
  (name, command) => {
    const [usageAndFlags, examples] = commandHelp(command).split(/\nExamples?\n/);
    for (const flag of Object.keys(command.flags ?? {}))
      expect(usageAndFlags).toMatch(new RegExp(`--(\\[no-])?${flag}\\b`));
    expect(examples).toContain(`agboard ${name}`);
  },
);

test.each(['--help', '-h', 'help', '--help --nope'])('`%s` has the everyday commands in 32 lines', async (line) => {
  const overview = await emptyProject().text(...line.split(' '));
  expect(overview.split('\n').length).toBeLessThanOrEqual(32);
  expect(overview).toContain('agboard help --all');
  for (const name of Object.values(CATALOG.everyday).flat()) expect(overview).toContain(`\n  ${name} `);
});

test.each(['help --all', '--all --help'])('`%s` lists every command', async (line) => {
  const listing = await emptyProject().text(...line.split(' '));
  for (const name of [...COMMANDS.map(({ name }) => name), '--json']) expect(listing).toContain(`\n  ${name} `);
});

test("each of run's flags is under a heading of its own group", () => {
  const run = COMMANDS.find(({ name }) => name === 'run');
  const sections = commandHelp(run).split('\n\n');
  for (const [name, { group }] of Object.entries(run.flags))
    expect(sections.find((section) => section.startsWith(`${group}\n`))).toMatch(new RegExp(`--(\\[no-])?${name}\\b`));
});

test.each([
  ['mv --help', 'mv'],
  ['-h ac check', 'ac check'],
  ['help add', 'add'],
  ['hook --help', 'hook'],
  ['epic --help', 'epic rm'],
  ['config --help', 'config set'],
])('`%s` prints the page of %s, without a board or arguments', async (line, name) => {
  const page = commandHelp(COMMANDS.find((command) => command.name === name));
  expect(await emptyProject().text(...line.split(' '))).toContain(page);
});

const TASK_COMMANDS = GROUPS.slice(0, 2).flatMap(({ commands }) => commands);
const STARTING_POINTS = { answer: asking(), restore: { archivedAt: EARLIER }, 'send-back': { taskStatus: 'done' } };

test.each(TASK_COMMANDS.map(({ name, examples }) => [name, examples]))(
  'the examples of %s work in a shell',
  async (name, examples) => {
    const task = { taskStatus: 'doing', acceptance: conditions(false, false, false), ...STARTING_POINTS[name] };
    const project = writeTasks(boardProject(), { 1: task, 2: {}, 3: {} });
    writeFile(path.join(project.folder, 'screenshot.png'), 'pixels');
    const between = name === 'send-back' ? '\nagboard ac check 1 1 2 3 4\n' : '\n';
    const script = `agboard() { "$NODE" "$COMMAND" "$@"; }\n${examples.join(between)}`;
    const env = { ...project.env, NODE: process.execPath, COMMAND, AGBOARD_ACTOR: 'human' };
    const result = await execa('sh', ['-ec', script], { cwd: project.folder, env, stdin: 'ignore', reject: false });
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });
  },
);

test.each([
  ['add two words', 'Text of several words needs quotes.'],
  ['history add 1 hello', 'Put it after --reason,'],
  ['ls todo', 'Did you mean --column todo?'],
  ['history 1', '`agboard show 1` prints the whole task.'],
  ['run my-agent --fast', "The agent's own flags go after --."],
  ['nope --help', 'There is no command "nope".'],
  ['schema task', 'task-file, epic-file'],
])('`%s` is told: %s', async (line, advice) => {
  const { stderr, exitCode } = await emptyProject().run(line.split(' '));
  expect(stderr).toContain(advice);
  expect(exitCode).toBe(2);
});
