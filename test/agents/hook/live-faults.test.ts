import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { acquireLock } from '../../../source/store/writing/lock.ts';
import { changes, conversation, ids, SESSION_START } from '../../helpers/live-hook.ts';
import { boardProject, emptyProject, scratchFolder, writeFile } from '../../helpers/project.ts';

const TICKED = { acceptance: [{ id: 'AC-1', text: 'Works', done: true }] };

function oneTask() {
  const project = boardProject();
  project.writeTask(1);
  const folder = path.join(project.root, '.local/conversations');
  const memories = () =>
    fs
      .readdirSync(folder)
      .filter((name) => name !== '.lock')
      .map((name) => path.join(folder, name));
  return { project, hook: conversation(project), folder, memories };
}

test('says nothing in a folder with no board, and leaves nothing there', async () => {
  const project = emptyProject();
  expect(await conversation(project)(SESSION_START)).toBeNull();
  expect(fs.readdirSync(project.folder)).toEqual([]);
});

test('keeps the news through Stop, where it must say nothing', async () => {
  const { hook } = oneTask();
  expect(await hook({ hook_event_name: 'Stop' })).toBeNull();
  expect((await hook()).tag).toBe('AGBOARD_PROGRESS');
});

test('says an error once, again when it changes, and the table when it is over', async () => {
  const { project, hook } = oneTask();
  await hook();
  project.write('BOARD.md', '---\nname: a: b\n---\n');
  expect(await hook()).toMatchObject({ tag: 'AGBOARD_ERROR', code: 'board_unavailable' });
  expect(await hook()).toBeNull();
  expect((await hook(SESSION_START)).tag).toBe('AGBOARD_ERROR');
  project.writeBoard({ formatVersion: 99 });
  expect((await hook()).reason).toContain('99');
  project.writeBoard();
  expect((await hook()).tag).toBe('AGBOARD_PROGRESS');
  expect(await hook()).toBeNull();
});

test('says once that a bound board is missing', async () => {
  const project = emptyProject();
  writeFile(project.root, `board: ./gone\nid: ${'0'.repeat(32)}\n`);
  const hook = conversation(project);
  expect((await hook()).code).toBe('bound_project_missing');
  expect(await hook()).toBeNull();
});

test.each([[['--agent', 'vim']], [['--agent', 'codex', `--${'x'.repeat(20_000)}`]]])(
  'answers bad flags once (%#)',
  async (args) => {
    const hook = conversation(oneTask().project, {}, args);
    expect(await hook()).toMatchObject({ tag: 'AGBOARD_ERROR', code: 'invalid_hook_input' });
    expect(await hook()).toBeNull();
  },
);

test.each([
  [{ cwd: 'a\0b' }, 'cwd holds a NUL'],
  [{ cwd: 'x'.repeat(300) }, 'cwd is too long'],
  [{ cwd: 'x/'.repeat(3000) }, 'cwd is too long'],
  [{ hook_event_name: 'x'.repeat(20_000) }, 'hook_event_name is longer'],
])('names the fault of an odd event (%#)', async (fields, cause) => {
  const input = JSON.stringify(fields);
  const { stdout } = await oneTask().project.run(['hook', '--agent', 'claude', '--live'], { input });
  const { hookEventName, additionalContext } = JSON.parse(stdout).hookSpecificOutput;
  expect(hookEventName).toBe('PostToolUse');
  expect(JSON.parse(additionalContext.split('\n')[1])).toMatchObject({
    code: 'invalid_hook_input',
    reason: expect.stringContaining(cause),
  });
});

test.each([[[]], [['--live']]])("takes the hook line of Agent Board's plugin %j", async (more) => {
  const args = ['hook', '--agent', 'claude', '--plugin-version', '0.9.1', ...more];
  expect((await oneTask().project.run(args, { input: '{}' })).stdout).toContain('AGBOARD_PROGRESS');
});

test('takes a large event, and refuses one past 64 MiB', async () => {
  const { hook } = oneTask();
  expect((await hook({ tool_response: 'x'.repeat(5 * 2 ** 20) })).tag).toBe('AGBOARD_PROGRESS');
  expect((await hook({ tool_response: 'x'.repeat(64 * 2 ** 20) })).code).toBe('context_too_large');
  expect((await hook()).tag).toBe('AGBOARD_PROGRESS');
});

test('keeps odd session IDs apart, and inside its folder', async () => {
  const { project, hook, memories } = oneTask();
  for (const session_id of ['../../../x', '../../x', 'x'.repeat(5000), 'a\0b'])
    expect((await hook({ session_id })).tag).toBe('AGBOARD_PROGRESS');
  expect(await hook({ session_id: '../../../x' })).toBeNull();
  expect(memories()).toHaveLength(4);
  expect(fs.readdirSync(project.folder)).toEqual(['.agboard']);
});

test('forgets old conversations, and starts over from a damaged memory', async () => {
  const { project, hook, memories } = oneTask();
  await hook({ session_id: 'old' });
  fs.utimesSync(memories()[0], 0, 0);
  await hook();
  expect(memories()).toHaveLength(1);
  fs.truncateSync(memories()[0], 60);
  project.writeTask(2);
  expect((await hook()).tag).toBe('AGBOARD_PROGRESS');
});

test('remembers elsewhere when .local is unusable, and tells a ticked task that it cannot finish', async () => {
  const { project, hook } = oneTask();
  project.write('.local', 'in the way');
  const options = { env: { AGBOARD_HOME: '', TMPDIR: scratchFolder() } };
  expect((await hook({}, options)).tag).toBe('AGBOARD_PROGRESS');
  project.writeTask(1, TICKED);
  expect(ids((await hook({}, options)).changed)).toEqual([1]);
  expect(await hook({}, options)).toBeNull();
});

test('speaks only at the start of a turn when it can remember nowhere', async () => {
  const { project, hook } = oneTask();
  project.write('.local', 'in the way');
  writeFile(project.env.AGBOARD_HOME, 'in the way');
  expect((await hook(SESSION_START)).tag).toBe('AGBOARD_PROGRESS');
  expect(await hook()).toBeNull();
  expect((await hook({ hook_event_name: 'UserPromptSubmit' })).tag).toBe('AGBOARD_PROGRESS');
});

test('finishes a task that was ticked in its file, on the next call if the board is busy', async () => {
  const { project, hook } = oneTask();
  await hook();
  project.writeTask(1, TICKED);
  const lock = await acquireLock(project.root);
  const whileBusy = await hook().finally(lock.release);
  expect(whileBusy.changed).toMatchObject([{ taskStatus: 'todo', acceptance: { done: 1, total: 1 } }]);
  expect(await hook()).toEqual(changes({ left: [{ id: 1, why: 'done' }] }));
  expect(project.readTask(1)).toContain('taskStatus: done');
});

test('loads no crypto, lock or parser and opens no output when nothing changed', async () => {
  const { project, hook } = oneTask();
  const [spy, report] = ['spy.cjs', 'report.json'].map((name) => path.join(project.folder, name));
  writeFile(
    spy,
    `const fs = require('node:fs');
    const used = [];
    const { require: load } = module.constructor.prototype;
    module.constructor.prototype.require = function (name) { used.push(name); return load.call(this, name); };
    const { get } = Object.getOwnPropertyDescriptor(process, 'stdout');
    Object.defineProperty(process, 'stdout', { get: () => (used.push('stdout'), get()) });
    let bytes = 0;
    const { readFileSync } = fs;
    fs.readFileSync = (file, ...rest) => {
      if (String(file).endsWith('.cjs')) bytes += fs.statSync(file).size;
      return readFileSync(file, ...rest);
    };
    process.on('exit', () => {
      fs.writeFileSync(${JSON.stringify(report)}, JSON.stringify({ used, bytes }));
    });`,
  );
  const observed = async () => {
    await hook({}, { env: { NODE_OPTIONS: `--require ${JSON.stringify(spy)}` } });
    const { used, bytes } = JSON.parse(fs.readFileSync(report, 'utf8'));
    return {
      heavy: [...new Set(used.flatMap((name) => /crypto|fs-native-extensions|stdout/.exec(name) ?? []))].sort(),
      isSmall: bytes < 100_000,
    };
  };
  expect(await observed()).toEqual({ heavy: ['crypto', 'fs-native-extensions'], isSmall: false });
  // The index trusts a file only once it has aged a little.
  await expect.poll(observed, { timeout: 30_000 }).toEqual({ heavy: [], isSmall: true });
});
