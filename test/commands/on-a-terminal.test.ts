import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { asking, boardFiles, onTerminal, outcomeOf, writeTasks } from '../helpers/commands.ts';
import { boardProject } from '../helpers/project.ts';
import { KEYS } from '../helpers/terminal.mjs';

const ESCAPE = KEYS.escape;
const oneTask = (fields = {}) => writeTasks(boardProject(), { 1: fields });

async function finished(project, args, env) {
  const terminal = onTerminal(project, args, env);
  const { exitCode } = await terminal.exited;
  return { exitCode, output: terminal.output, screen: terminal.screen().trimEnd() };
}

test('text is coloured on a terminal, unless NO_COLOR is set, and reads the same as in a pipe', async () => {
  const project = writeTasks(oneTask(asking()), { 2: { title: '注文', labels: ['ui'] } });
  const [piped, coloured, plain] = await Promise.all([
    project.text('ls'),
    finished(project, ['ls']),
    finished(project, ['ls'], { NO_COLOR: '1' }),
  ]);
  expect(coloured.output).toContain(`${ESCAPE}[33mneeds an answer`);
  expect(plain.output + piped).not.toContain(ESCAPE);
  expect([coloured.screen, plain.screen]).toEqual([piped, piped]);
});

test('JSON on a terminal is one document, with no colour, from `agboard` alone too', async () => {
  expect(JSON.parse((await finished(oneTask(), ['--json'])).output).tasks).toMatchObject([{ id: 1 }]);
});

describe('the actor', () => {
  const NOTE = ['history', 'add', 1, '--reason', 'A note', '--json'];

  test.each([
    [true, [], '', 'human'],
    [true, [], 'ai', 'ai'],
    [false, [], '', 'ai'],
    [false, [], 'human', 'human'],
    [false, ['--actor', 'ai'], 'human', 'ai'],
  ])('with a terminal %s, flags %j and AGBOARD_ACTOR %j is %s', async (hasTerminal, flags, variable, expected) => {
    const [args, env] = [[...NOTE, ...flags], { AGBOARD_ACTOR: variable }];
    const output = hasTerminal
      ? (await finished(oneTask(), args, env)).output
      : (await oneTask().run(args, { env })).stdout;
    expect(JSON.parse(output).task.history[0].actor).toBe(expected);
  });

  test('is never guessed from a wrong AGBOARD_ACTOR', async () => {
    expect(outcomeOf(await oneTask().run(NOTE, { env: { AGBOARD_ACTOR: 'me' } })).code).toBe('invalid_argument');
  });
});

describe('removing', () => {
  async function reply(project, args, question, keys) {
    const terminal = onTerminal(project, args);
    await terminal.waitFor(question);
    terminal.type(keys);
    return (await terminal.exited).exitCode;
  }

  test('a task asks first, and only yes removes it', async () => {
    const project = oneTask({ title: 'Old idea' });
    const question = 'Delete task 1 (Old idea) for good? [y/N]';
    const before = boardFiles(project.root);
    for (const keys of [KEYS.enter, `no${KEYS.enter}`, KEYS.ctrl('c')]) {
      expect(await reply(project, ['rm', 1], question, keys)).toBe(1);
    }
    expect(boardFiles(project.root)).toEqual(before);
    expect(await reply(project, ['rm', 1], question, `y${KEYS.enter}`)).toBe(0);
    expect(fs.existsSync(path.join(project.root, 'tasks/1'))).toBe(false);
  });

  test('does not ask with --yes', async () => {
    expect(await finished(oneTask(), ['rm', 1, '--yes'])).toMatchObject({ exitCode: 0, screen: 'Removed task 1.' });
  });

  test('an epic asks first, but not when it would be refused anyway', async () => {
    const project = oneTask({ epicId: 'API' });
    project.writeEpic('API');
    project.writeEpic('WEB');
    expect((await finished(project, ['epic', 'rm', 'API'])).screen).toMatch(
      /^agboard: Epic API still has 1 task: #1\./,
    );
    expect(await reply(project, ['epic', 'rm', 'web'], 'Delete the epic WEB', `y${KEYS.enter}`)).toBe(0);
    expect(fs.readdirSync(path.join(project.root, 'epics'))).toEqual(['API']);
  });
});
