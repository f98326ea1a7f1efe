import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { isConfined, NO_CHOICE } from '../../../source/model/team/sandbox.ts';
import { changeSandboxChoice, readSandboxChoice } from '../../../source/store/work/sandbox.ts';
import { onTerminal } from '../../helpers/commands.ts';
import { boardProject, PERSON, scratchFolder } from '../../helpers/project.ts';
import { mount } from '../../tui/harness.tsx';

const QUESTION = {
  command: 'make test',
  output: 'No route \x1b[8mhere',
  isProven: true,
  askedAt: '2026-01-01T00:00:00Z',
};

async function askedProject() {
  const project = boardProject();
  project.env.AGBOARD_HOME = process.env.AGBOARD_HOME;
  await changeSandboxChoice(project.root, (choice) => ({ ...choice, question: QUESTION }));
  return project;
}

test.each([
  [{}, null, false],
  [{ isByClient: true }, null, true],
  [{ sandboxFlag: { isOn: true, at: 2 } }, null, true],
  [{ isByClient: true, sandboxFlag: { isOn: false, at: 2 } }, null, false],
  [{ isByClient: true }, 1, false],
  [{ sandboxFlag: { isOn: true, at: 2 } }, 1, true],
  [{ sandboxFlag: { isOn: true, at: 2 } }, 3, false],
])('work with %j, in a project turned off at %j, is confined: %j', (settings, offAt, expected) => {
  expect(isConfined(settings, { ...NO_CHOICE, offAt })).toBe(expected);
});

test('doctor shows the question and then the choice, which only a person can make', async () => {
  const [project, folder] = [await askedProject(), scratchFolder()];
  expect(await project.text('doctor')).toContain('Work waits for `agboard sandbox`');
  expect(await project.text('sandbox')).toMatch(/\$ make test\n {2}No route \uFFFD\[8mhere/);
  expect(await project.error('sandbox', '--off')).toMatchObject({ code: 'human_only' });
  const inAgentShell = await project.run(['sandbox', '--off', ...PERSON], { env: { AGBOARD_WORKTREE: folder } });
  expect(inAgentShell.exitCode).toBe(1);
  expect(await project.json('sandbox', '--network', '--read', folder, ...PERSON)).toEqual({
    isOff: false,
    hasNetwork: true,
    readable: [folder],
    writable: [],
    question: null,
  });
  expect(await project.text('doctor')).toContain(
    `The sandbox is on for clients' work, with the network, ${folder} to read.`,
  );
  await project.json('sandbox', '--reset', ...PERSON);
  expect(await project.json('doctor')).not.toHaveProperty('sandbox');
});

test('a path that is missing, or would undo the sandbox, is refused', async () => {
  const project = await askedProject();
  const data = process.env.AGBOARD_HOME;
  for (const named of ['', 'missing', '/', '~', '/tmp', path.join(data, 'work'), process.env.TEST_SCRATCH])
    expect(await project.error('sandbox', '--write', named, ...PERSON), named).toMatchObject({ code: 'invalid_value' });
  expect(readSandboxChoice(project.root)).toEqual({ ...NO_CHOICE, question: QUESTION });
});

test('on a terminal the question is asked until it has a good answer', async () => {
  const project = await askedProject();
  fs.mkdirSync(path.join(project.folder, 'cache'));
  const terminal = onTerminal(project, ['sandbox']);
  await terminal.waitFor('Pick 1 to 5');
  terminal.type('9\r3\rmissing\r3\rcache\r');
  expect(await terminal.exited).toMatchObject({ exitCode: 0 });
  expect(terminal.output).toContain('There is nothing at "missing"');
  expect(readSandboxChoice(project.root)).toMatchObject({
    ...NO_CHOICE,
    writable: [path.join(project.folder, 'cache')],
  });
});

test('the Inbox asks, and a digit alone opens nothing', async () => {
  const project = await askedProject();
  const board = await mount(project);
  await board.until('1 need');
  expect(await board.press('2')).toMatch(/passes outside[\s\S]*4 No sandbox[\s\S]*\$ make test/);
  await vi.waitFor(async () => expect(await board.press('4')).toContain('Not now'), { timeout: 20_000, interval: 200 });
  await board.press('\r');
  expect(readSandboxChoice(project.root).question).toEqual(QUESTION);
  await board.press('4j\r');
  await board.until('The sandbox is off');
  expect(readSandboxChoice(project.root)).toMatchObject({ offAt: expect.any(Number), question: null });
});
