import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { asking, boardFiles, conditions, onTerminal, TIME, WIDE, writeTasks } from '../../helpers/commands.ts';
import { boardProject, emptyProject, PROJECT_ID, SLOW } from '../../helpers/project.ts';

const CLAUDE = ['--agent', 'claude'];

/** Checks what every reply must hold to, and takes it apart. */
function replyOf({ stdout, stderr, exitCode }) {
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  const reply = JSON.parse(stdout);
  expect(reply).toEqual({
    hookSpecificOutput: { hookEventName: expect.any(String), additionalContext: expect.any(String) },
  });
  const { hookEventName: name, additionalContext } = reply.hookSpecificOutput;
  const [, tag, json] = /^(\w+)\n(.*)$/s.exec(additionalContext);
  return { name, tag, value: JSON.parse(json), bytes: Buffer.byteLength(json) };
}

async function hook(project, event = {}, flags = CLAUDE) {
  const input = typeof event === 'string' ? event : JSON.stringify(event);
  return replyOf(await project.run(['hook', ...flags], { input }));
}

function expectError({ tag, value }, code) {
  expect({ tag, value }).toEqual({
    tag: 'AGBOARD_ERROR',
    value: { code, reason: expect.stringMatching(/\S/), notice: expect.stringMatching(/stop making changes/i) },
  });
}

describe('the plain hook', () => {
  test('gives both clients the table of `progress`, with and without its options', async () => {
    const project = boardProject();
    project.writeEpic('API');
    writeTasks(project, { 1: { epicId: 'API' }, 2: asking(), 3: { epicId: 'API', taskStatus: 'done' } });
    for (const [client, ...options] of [['claude'], ['codex', '--include-pending', '--include-done', 1]]) {
      const table = await project.json('progress', ...options);
      const { tag, value } = await hook(project, {}, ['--agent', client, ...options]);
      expect({ tag, value }).toEqual({ tag: 'AGBOARD_PROGRESS', value: { ...table, fetchedAt: TIME } });
    }
  });

  test("finds the board from the event's cwd, else from its own", async () => {
    const [own, other] = [boardProject({ name: 'own' }), boardProject({ name: 'other' })];
    const cwd = path.join(other.folder, 'deep/inside');
    fs.mkdirSync(cwd, { recursive: true });
    expect((await hook(own, { cwd })).value.project.name).toBe('other');
    expect((await hook(own, { session_id: 'a' })).value.project.name).toBe('own');
    expectError(await hook(own, { cwd: emptyProject().folder }), 'folder_unbound');
  });

  test("repeats the event's name, on failure too, and says PostToolUse without one", async () => {
    const project = boardProject();
    const replies = await Promise.all([
      hook(project, { hook_event_name: 'SessionStart' }),
      hook(emptyProject(), { hook_event_name: 'UserPromptSubmit' }),
      hook(project, { hook_event_name: 'SubagentStart' }, ['--nonsense']),
      hook(project, {}),
      hook(project, ''),
    ]);
    expect(replies.map(({ name, tag }) => `${name} ${tag}`)).toEqual([
      'SessionStart AGBOARD_PROGRESS',
      'UserPromptSubmit AGBOARD_ERROR',
      'SubagentStart AGBOARD_ERROR',
      'PostToolUse AGBOARD_PROGRESS',
      'PostToolUse AGBOARD_PROGRESS',
    ]);
  });

  test('takes a terminal for an empty event', async () => {
    const terminal = onTerminal(boardProject(), ['hook', ...CLAUDE]);
    const { exitCode } = await terminal.exited;
    const reply = replyOf({ stdout: terminal.output, stderr: '', exitCode });
    expect(reply).toMatchObject({ name: 'PostToolUse', tag: 'AGBOARD_PROGRESS' });
  });

  test.each(['Stop', 'SubagentStop'])('prints nothing for %s, whatever else is wrong', async (name) => {
    const input = JSON.stringify({ hook_event_name: name });
    const results = await Promise.all([
      boardProject().run(['hook', ...CLAUDE], { input }),
      emptyProject().run(['hook', ...CLAUDE], { input }),
      boardProject().run(['hook', '--nonsense'], { input }),
    ]);
    for (const result of results) expect(result).toMatchObject({ stdout: '', stderr: '', exitCode: 0 });
  });

  test('writes no board file, even with a task about to finish', async () => {
    const project = writeTasks(boardProject(), { 1: { acceptance: conditions(true) } });
    const before = boardFiles(project.root);
    expect((await hook(project)).tag).toBe('AGBOARD_PROGRESS');
    expect(boardFiles(project.root)).toEqual(before);
  });
});

describe("the plain hook's errors", () => {
  test('bound_project_missing and project_not_found', async () => {
    const bound = emptyProject();
    fs.writeFileSync(bound.root, `board: ${bound.folder}/gone/.agboard\nid: ${PROJECT_ID}\n`);
    expectError(await hook(bound), 'bound_project_missing');
    expectError(await hook(boardProject(), {}, [...CLAUDE, '--project', 'nowhere']), 'project_not_found');
    expectError(await hook(boardProject(), {}, [...CLAUDE, '--board', 'nowhere']), 'project_not_found');
  });

  test('board_unavailable for a broken BOARD.md, and for a failure that has no code here', async () => {
    expectError(await hook(boardProject({ id: 'not-hex' })), 'board_unavailable');
    expectError(await hook(boardProject({ formatVersion: 2 })), 'board_unavailable');
  });

  test('invalid_hook_input for a bad flag', async () => {
    const extras = [['--nonsense'], ['extra'], ['--include-done', 'many'], ['--actor', 'robot']];
    const lines = [[], ['--agent'], ['--agent', 'other'], ...extras.map((extra) => [...CLAUDE, ...extra])];
    for (const reply of await Promise.all(lines.map((flags) => hook(boardProject(), {}, flags)))) {
      expectError(reply, 'invalid_hook_input');
    }
  });

  test('invalid_hook_input for an event that is not a JSON object', async () => {
    for (const reply of await Promise.all(['{"cwd":', 'hello', '[]'].map((text) => hook(boardProject(), text)))) {
      expectError(reply, 'invalid_hook_input');
    }
  });
});

describe("the plain hook's limits", () => {
  test('64 KiB of input, in bytes', async () => {
    const eventOf = (bytes) => {
      const start = `{"hook_event_name":"SessionStart","output":"${WIDE.repeat(16_000)}`;
      return `${start}${'x'.repeat(bytes - Buffer.byteLength(start) - 2)}"}`;
    };
    const project = boardProject();
    expect((await hook(project, eventOf(65_536))).tag).toBe('AGBOARD_PROGRESS');
    const over = await hook(project, eventOf(65_537));
    expectError(over, 'context_too_large');
    expect(over.name).toBe('SessionStart');
  });

  test('256 KiB of table, which is never cut', async () => {
    const project = boardProject();
    for (let id = 1; id <= 300; id++) project.writeTask(id, { title: 'x' });
    for (let id = 1, room = 256 * 1024 - (await hook(project)).bytes; room > 0; id++, room -= 780) {
      const bytes = Math.min(room, 780);
      project.writeTask(id, { title: `x${WIDE.repeat(bytes / 4)}${'x'.repeat(bytes % 4)}` });
    }
    const full = await hook(project);
    expect([full.tag, full.bytes, full.value.unassigned.length]).toEqual(['AGBOARD_PROGRESS', 256 * 1024, 300]);
    project.writeTask(300, { title: 'xx' });
    expectError(await hook(project), 'context_too_large');
  });

  test('10 s for the run: a slow event is read, and one that never ends is given up', SLOW, async () => {
    const project = boardProject();
    const start = (text) => {
      // After 15 s a client kills its hook.
      const child = project.run(['hook', ...CLAUDE], { stdin: 'pipe', timeout: 15_000 });
      child.stdin.write(text);
      return child;
    };
    const [slow, silent, unclosed] = [
      start('{"hook_event_name":'),
      start(''),
      start('{"hook_event_name":"SessionStart"}'),
    ];
    setTimeout(() => slow.stdin.end('"SessionStart"}'), 5000);

    expect(replyOf(await slow)).toMatchObject({ name: 'SessionStart', tag: 'AGBOARD_PROGRESS' });
    for (const result of await Promise.all([silent, unclosed])) {
      expectError(replyOf(result), 'context_too_large');
      expect(result.durationMs).toBeGreaterThan(9000);
    }
  });
});
