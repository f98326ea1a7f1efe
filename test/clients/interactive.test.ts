// Setup and the hook, for the clients that a person starts.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { boardProject, PERSON, writeFile } from '../helpers/project.ts';
import { standIns } from './stand-ins/install.ts';

const filesOf = ({ folder }) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((file) => !file.startsWith('.agboard') && fs.statSync(path.join(folder, file)).isFile())
    .sort();

async function hook(project, client, hook_event_name, env = {}) {
  const input = JSON.stringify({ hook_event_name, session_id: '1-abc123' });
  const { stdout } = await project.run(['hook', '--agent', client, '--live'], { input, env });
  return stdout && JSON.parse(stdout);
}

test('three more clients are set up by name, share one skill, and leave nothing behind', async () => {
  const project = boardProject();
  const settings = path.join(project.folder, '.gemini/settings.json');
  writeFile(settings, '{\n  "theme": "dark"\n}\n');
  for (const client of ['Gemini', 'opencode', 'copilot']) await project.json('setup', '--mcp', '--agent', client);
  expect(filesOf(project)).toEqual([
    '.agents/skills/agboard/SKILL.md',
    '.gemini/settings.json',
    '.github/hooks/agboard.json',
    '.github/mcp.json',
    '.opencode/plugins/agboard.js',
    'AGENTS.md',
    'GEMINI.md',
    'opencode.json',
  ]);
  expect(JSON.parse(fs.readFileSync(settings, 'utf8'))).toMatchObject({
    hooks: { AfterTool: [{ hooks: [{ timeout: 15_000 }] }] },
    mcpServers: { agboard: { command: 'agboard' } },
  });
  await project.json('setup', '--remove', '--agent', 'gemini');
  expect(filesOf(project)).toContain('.agents/skills/agboard/SKILL.md');
  expect(filesOf(project)).not.toContain('GEMINI.md');
  await project.json('setup', '--remove');
  expect(filesOf(project)).toEqual(['.gemini/settings.json']);
  expect(fs.readFileSync(settings, 'utf8')).toBe('{\n  "theme": "dark"\n}\n');
});

test("Copilot CLI gets its own form of reply, though it has run Claude Code's hook first", async () => {
  const project = boardProject();
  await hook(project, 'Claude', 'PostToolUse');
  expect(await hook(project, 'copilot', 'PostToolUse')).toEqual({
    additionalContext: expect.stringMatching(/^AGBOARD_PROGRESS/),
  });
});

test("an agent whose shell lacks the conversation's ID is told its name", async () => {
  const { hookSpecificOutput } = await hook(boardProject(), 'gemini', 'SessionStart');
  expect(JSON.parse(hookSpecificOutput.additionalContext.split('\n')[1]).notice).toContain('--as gemini-abc123');
});

test('the end of a client makes its own Running tasks Idle, but not under a runner', async () => {
  const project = boardProject();
  for (const [id, claimedBy] of [
    [1, 'claude-abc123'],
    [2, 'claude-other'],
  ])
    project.writeTask(id, { taskStatus: 'doing', agentStatus: 'running', claimedBy });
  const states = async () => (await project.json('ls')).tasks.map(({ agentStatus }) => agentStatus);
  await hook(project, 'claude', 'SessionEnd', { AGBOARD_TASK: '1' });
  expect(await states()).toEqual(['running', 'running']);
  expect(await hook(project, 'claude', 'SessionEnd')).toBe('');
  expect(await states()).toEqual(['idle', 'running']);
});

test("OpenCode's plugin passes on the table and a comment, names the agent, and reports the end", async ({
  onTestFinished,
}) => {
  const project = boardProject();
  project.writeTask(1, { taskStatus: 'doing', agentStatus: 'running', claimedBy: 'opencode-abc123' });
  await project.json('setup', '--agent', 'opencode');
  for (const [name, value] of Object.entries({ ...project.env, ...standIns([]).env })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const source = fs.readFileSync(path.join(project.folder, '.opencode/plugins/agboard.js'), 'base64');
  const plugin = await (await import(`data:text/javascript;base64,${source}`)).Agboard({ directory: project.folder });
  const [session, output] = [{ sessionID: 'ses_abc123' }, { env: {}, parts: [{ type: 'text', id: 'p' }], output: '' }];
  await plugin['chat.message'](session, output);
  await plugin['shell.env'](session, output);
  await project.json('history', 'add', 1, '--reason', 'Use v2', ...PERSON);
  await plugin['tool.execute.after'](session, output);
  await plugin.dispose();
  expect(output).toMatchObject({
    env: { OPENCODE_SESSION_ID: 'ses_abc123' },
    parts: [{}, { text: expect.stringMatching(/^AGBOARD_PROGRESS/) }],
    output: expect.stringContaining('Use v2'),
  });
  expect((await project.json('show', 1)).task.agentStatus).toBe('idle');
});

test('the hook leaves out the comments that a runner passes on itself', async () => {
  const project = boardProject();
  for (const [id, claimedBy] of [
    [1, 'steered'],
    [2, 'other'],
  ])
    project.writeTask(id, { taskStatus: 'doing', claimedBy });
  const env = { AGBOARD_AGENT: 'steered', AGBOARD_STEERED: '1' };
  await hook(project, 'claude', 'SessionStart', env);
  for (const id of [1, 2]) await project.json('history', 'add', id, '--reason', `On task ${id}`, ...PERSON);
  const { additionalContext } = (await hook(project, 'claude', 'PostToolUse', env)).hookSpecificOutput;
  expect(additionalContext.match(/On task \d/g)).toEqual(['On task 2']);
});
