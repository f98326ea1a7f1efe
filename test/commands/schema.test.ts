import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as z from 'zod';
import { SCHEMA_KIT } from '../../source/cli/schema-kit.ts';
import { COMMANDS } from '../helpers/catalog.ts';
import { boardProject, COMMAND, emptyProject, markdown, REPOSITORY, writeFile } from '../helpers/project.ts';

const OUTPUTS = Object.fromEntries(
  COMMANDS.flatMap(({ name, schema }) => (schema ? [[name, schema(SCHEMA_KIT)]] : [])),
);

const AT = '2026-10-17T00:48:47Z';
const CHOICES = [
  { id: 'keep', label: 'Keep' },
  { id: 'drop', label: 'Drop' },
];
const ASKED = {
  agentStatus: 'pending',
  pendingRequestId: 'r1',
  pendingRequest: { question: 'Keep?', choices: CHOICES, askedAt: AT },
};

const COMMITTED = 'git init -q && git add -A && git commit -qm base';
const STARTED = `${COMMITTED} && agboard start 1 && touch "$(echo "$AGBOARD_HOME"/work/*/worktrees/*)/new"`;

/** What a command's examples need beyond the common board: fields of task 1, and a shell line to run first. */
const NEEDS = {
  start: { first: COMMITTED },
  diff: { first: STARTED },
  check: { first: 'agboard project set check true && agboard trust --yes' },
  land: { first: STARTED },
  discard: { first: STARTED },
  revert: { first: `${STARTED} && agboard land 1` },
  logs: { first: `${COMMITTED} && agboard start 1 --setup 'echo ready'` },
  trust: { first: 'agboard project set check true' },
  answer: { task: ASKED },
  'send-back': { task: { taskStatus: 'done' } },
  wait: { task: { requestAnswers: [{ requestId: 'r1', question: 'Keep?', choiceId: 'keep', choiceLabel: 'Keep' }] } },
  export: { task: ASKED },
  progress: { task: ASKED },
  'epic add': { first: 'rm -r .agboard/epics' },
  'epic rm': { first: 'rm -r .agboard/tasks' },
  'attachment add': { first: 'echo picture > screenshot.png' },
  'project ls': { first: 'agboard init' },
  'project bind': { first: 'agboard init && mkdir elsewhere && cd elsewhere' },
  sync: { first: 'git init -q && agboard sync init' },
  'sync init': { first: 'git init -q' },
  'sync off': { first: 'git init -q && agboard sync init' },
  commit: { first: 'git init -q' },
  'merge-driver': { first: 'for side in base ours theirs; do cp .agboard/tasks/1/TASK.md $side.md; done' },
  resolve: {
    first: `git init -q && git add -A && git commit -qm base && git checkout -qb other && agboard add Theirs && git add -A &&
      git commit -qm theirs && git checkout -q - && rm -r .agboard/.local .git/agboard-kept && agboard add Ours && git add -A && git commit -qm ours && ! git merge other`,
  },
};

/** These start an agent, a server or a shell's own machinery, and have tests of their own. */
const TESTED_ELSEWHERE = ['run', 'allow', 'deny', 'takeover', 'mcp', 'demo', 'completion', 'schema'];

function exampleBoard(fields) {
  const project = boardProject();
  const acceptance = ['One', 'Two', 'Three'];
  project.writeEpic('CHECKOUT', { name: 'New checkout' });
  project.writeTask(1, {
    title: 'Validate coupon codes',
    taskStatus: 'doing',
    epicId: 'CHECKOUT',
    labels: ['api'],
    acceptance,
    ...fields,
  });
  project.writeTask(2, { dependsOn: [1, 99], labels: ['api'] });
  project.writeTask(3, {
    taskStatus: 'done',
    epicId: 'CHECKOUT',
    createdAt: AT,
    startedAt: AT,
    taskStatusChangedAt: AT,
  });
  writeFile(
    path.join(project.folder, 'backlog/tasks/task-1 - Old.md'),
    markdown({ id: 'task-1', title: 'Old', status: 'To Do' }),
  );
  writeFile(path.join(project.folder, '.beads/issues.jsonl'), '{"id":"bd-1","title":"Old","status":"open"}\n');
  writeFile(path.join(project.folder, 'TODO.md'), '- [ ] Old\n');
  fs.cpSync(path.join(REPOSITORY, 'examples/prompt.md'), path.join(project.folder, 'prompt.md'));
  return project;
}

test('every command that prints JSON has a schema', () => {
  expect(COMMANDS.map(({ name }) => name).filter((name) => !(name in OUTPUTS))).toEqual(['mcp', 'schema']);
});

const EXAMPLES = COMMANDS.filter(({ name }) => !TESTED_ELSEWHERE.includes(name)).flatMap(({ name, examples }) =>
  examples.filter((example) => !example.includes(' --agent ')).map((example) => [example, name]),
);

test.each(EXAMPLES)('%s works, and prints just what its schema says', async (example, name) => {
  const { task, first = 'true' } = NEEDS[name] ?? {};
  const project = exampleBoard(task);
  const script = `agboard() { "$NODE" "$COMMAND" --json --actor human "$@"; }\n{ ${first}; } >&2 && ${example}`;
  const env = { ...project.env, NODE: process.execPath, COMMAND };
  const { stdout } = await execa('sh', ['-c', script], { cwd: project.folder, env, stdin: 'ignore' });
  const printed = JSON.parse(stdout);
  // Parsing drops the keys that the schema lacks.
  expect(OUTPUTS[name].parse(printed)).toEqual(printed);
});

test('the printed schemas accept the files and errors that agboard writes, and refuse wrong ones', async () => {
  const project = emptyProject();
  const { schemas } = await project.json('schema');
  const accepts = (name, value) => z.fromJSONSchema(schemas[name]).safeParse(value).success;
  await project.json('init', 'shop');
  await project.json('epic', 'add', 'CHECKOUT', '--color', '#112233', '--priority', '1');
  await project.json('add', 'Pay', '--ac', 'It works', '--epic', 'CHECKOUT');
  await project.json(
    'state',
    1,
    'pending',
    '--no-wait',
    '--request-json',
    JSON.stringify({ question: 'Keep?', choices: CHOICES }),
  );
  const frontmatter = (file) => parse(project.read(file).split('---\n')[1]);

  expect(accepts('board-file', frontmatter('BOARD.md'))).toBe(true);
  expect(accepts('epic-file', frontmatter('epics/CHECKOUT/EPIC.md'))).toBe(true);
  expect(accepts('task-file', { ...frontmatter('tasks/1/TASK.md'), mine: 'kept' })).toBe(true);
  expect(accepts('error', { error: await project.error('show', 9) })).toBe(true);
  expect(accepts('task-file', { taskStatus: 'later' })).toBe(false);
  expect(accepts('request', { question: 'Keep?', choices: CHOICES.slice(1) })).toBe(false);
  expect(await project.json('schema', 'epic', 'ls')).toEqual(schemas['epic ls']);
  expect(await project.error('schema', 'task-fil')).toMatchObject({
    code: 'invalid_value',
    reason: expect.stringContaining('task-file'),
  });
});
