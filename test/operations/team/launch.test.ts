import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runArguments } from '../../../source/model/team/team-choice.ts';
import { readBoard } from '../../../source/operations/reading/lists.ts';
import { stopRunners } from '../../../source/operations/team/agents.ts';
import { launchTeam, proposeTeam } from '../../../source/operations/team/launch.ts';
import { suggestCommands } from '../../../source/store/project-files.ts';
import { scratchFolder, writeFile } from '../../helpers/project.ts';
import { teamProject } from '../../helpers/team.ts';

const CHOICE = {
  agent: 'claude',
  words: '',
  jobs: '2',
  check: '',
  setup: '',
  reviewer: '',
  land: 'review',
  ahead: 'yes',
  budget: '',
};
const argumentsFor = (changes) => runArguments({ ...CHOICE, ...changes });

test('a choice becomes the flags of a run, and what was typed stays one word each', () => {
  expect(argumentsFor({ agent: 'claude codex', jobs: ' ３ ', check: '--json; $(x) ' }).slice(2)).toEqual([
    ...['--jobs=3', '--land=review', '--ahead', '--check=--json; $(x)', '--agent=claude', '--agent=codex', '--'],
  ]);
  expect(argumentsFor({ words: `-c 'a "b"' --x="y z"` }).slice(-3)).toEqual(['-c', 'a "b"', '--x=y z']);
  const budgets = ['$5', '2,50', '.5 USD', '500k', '1.5M tokens', '900 tokens'];
  expect(budgets.map((budget) => argumentsFor({ budget }).at(-3))).toEqual([
    ...['--budget=5', '--budget=2.5', '--budget=0.5'],
    ...['--token-budget=500000', '--token-budget=1500000', '--token-budget=900'],
  ]);
  for (const bad of [
    { jobs: '0' },
    { jobs: '33' },
    { jobs: '1.5' },
    { budget: '1,000' },
    { words: '"a' },
    { agent: '' },
  ])
    expect(() => argumentsFor(bad)).toThrow(expect.objectContaining({ code: 'invalid_value' }));
});

test.each([
  [{ 'package.json': '{"scripts": {"test": "x"}}', 'package-lock.json': '' }, 'npm test', 'npm ci'],
  [{ 'package.json': '{"scripts": {"test": "x"}}', 'pnpm-lock.yaml': '' }, 'pnpm test', expect.stringMatching(/^pnpm/)],
  [{ 'package.json': '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}' }, '', ''],
  [{ 'package.json': '{}', 'Cargo.toml': '' }, 'cargo test', ''],
  [{ Makefile: 'all:\r\ntest: all\r\n' }, 'make test', ''],
  [{ 'go.mod/x': '' }, '', ''],
])('the files %j suggest "%s"', (files, check, setup) => {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFile(path.join(folder, name), text);
  expect(suggestCommands(folder)).toEqual({ check, setup });
});

test("a launch gives the runner's own refusal, and only a choice that worked is remembered", async () => {
  const team = await teamProject();
  onTestFinished(() => stopRunners(team.session));
  const choice = { ...CHOICE, agent: '', words: 'cat', jobs: '5' };
  await expect(launchTeam(team.session, { ...choice, words: 'no-such-agent' })).rejects.toThrow(/no-such-agent/);
  expect(proposeTeam(await readBoard(team.root), ['claude'])).toEqual(CHOICE);
  expect(proposeTeam(await readBoard(team.root), ['claude', 'codex']).reviewer).toBe('codex');
  await launchTeam(team.session, choice);
  expect(proposeTeam(await readBoard(team.root), ['claude'])).toEqual(choice);
});

test('a runner for one task takes no other, and stops when it has landed', async () => {
  const team = await teamProject(['One', 'Two']);
  const { stdout } = await team.runner(['--task', 2, '--land', 'auto']);
  expect(JSON.parse(stdout)).toMatchObject({ stoppedBy: 'task', tries: [{ taskId: 2, outcome: 'done' }] });
});
