import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { claudeReadsInstead } from '../../source/clients/claude/launcher.ts';
import { codexReading } from '../../source/clients/codex/launcher.ts';
import { findClient } from '../../source/clients/index.ts';
import { launchOf } from '../../source/clients/launch.ts';
import { scratchFolder, writeFile } from '../helpers/project.ts';
import { SCRIPTED_AGENT, scriptedProject } from '../runner/scripted.ts';

const RULES = 'House "rules" \\ \x7f';
const LONG_RULES = RULES.padEnd(32_769, '.');

const readsAgentsMd = async (client, folder) => (await findClient(client).loadLauncher()).readsAgentsMd(folder);

function writeAll(folder, files) {
  for (const [name, content] of Object.entries(files)) writeFile(path.join(folder, name), content);
}

/** Runs the scripted agent under the client's name. */
async function startOf(client, files) {
  const project = scriptedProject(1);
  writeAll(project.folder, files);
  const bin = scratchFolder();
  fs.writeFileSync(path.join(bin, client), `#!/bin/sh\nexec '${process.execPath}' '${SCRIPTED_AGENT}' "$@"\n`, {
    mode: 0o755,
  });
  const env = { PATH: bin + path.delimiter + process.env.PATH };
  const { stderr } = await project.work(['--once', '--agent', client, '--', '--model', 'small'], { env });
  const [start] = project.starts();
  expect(start.prompt).toContain('#1 Task 1');
  expect(start.stdin).toMatch(/^Work on task 1 .*\n$/);
  return { ...start, stderr };
}

test.each([
  [{ 'AGENTS.md': RULES }, false],
  [{ 'AGENTS.md': RULES, 'CLAUDE.md': 'Other rules' }, true],
])('Claude Code gets the prompt as a file, and no more rights: %j', async (files, hasRules) => {
  const { args, prompt, promptFile } = await startOf('claude', files);
  expect(args).toEqual([
    '--print',
    '--disallowedTools=EnterWorktree,ExitWorktree',
    '--append-system-prompt-file',
    promptFile,
    '--model',
    'small',
  ]);
  expect(prompt.includes(RULES)).toBe(hasRules);
});

test.each([
  ['{{ files.agents_md }}', true],
  ['{% if not agent.readsAgentsMd %}{{ files.agents_md }}{% endif %}', false],
])('a template with %s gives Claude Code a second copy, with a warning: %s', async (part, isWarned) => {
  const { stderr } = await startOf('claude', { 'AGENTS.md': RULES, '.agboard/prompt.md': `#1 Task 1 ${part}` });
  expect(stderr.includes('second copy')).toBe(isWarned);
});

test.each([
  ['short', { 'AGENTS.md': RULES }, []],
  ['long', { 'AGENTS.md': LONG_RULES }, ['--config', 'project_doc_max_bytes=0']],
  [
    'short, but in the template',
    { 'AGENTS.md': RULES, '.agboard/prompt.md': '#1 {{ task.title }} {{ files.agents_md }}' },
    ['--config', 'project_doc_max_bytes=0'],
  ],
])('Codex gets the prompt as added instructions, and once an AGENTS.md that is %s', async (_, files, flags) => {
  const { args, prompt } = await startOf('codex', files);
  expect(args.toSpliced(2, 1)).toEqual(['exec', '--config', ...flags, '--model', 'small']);
  expect(parse(args[2])).toEqual({ developer_instructions: prompt });
  expect(prompt.includes(RULES)).toBe(flags.length > 0);
});

test.each([
  ['claude', { 'app/CLAUDE.md': '' }, true],
  ['claude', { 'app/CLAUDE.md': 'See @AGENTS.md.' }, true],
  ['claude', { 'app/.claude/CLAUDE.md': '@more.md', 'app/.claude/more.md': '@CLAUDE.md\n@../AGENTS.md' }, true],
  ['claude', { 'app/CLAUDE.md': 'Write `see @AGENTS.md` to import it' }, false],
  ['claude', { 'app/.claude/CLAUDE.md': 'x' }, false],
  ['claude', { 'app/CLAUDE.local.md': 'x' }, false],
  ['claude', { 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'x' }, false],
  ['codex', { 'app/CLAUDE.md': 'x' }, true],
  ['codex', { 'app/AGENTS.override.md': 'x' }, false],
])('%s with %j reads app/AGENTS.md by itself: %s', async (client, files, isRead) => {
  const folder = scratchFolder();
  writeAll(folder, { 'app/AGENTS.md': RULES, ...files });
  expect(await readsAgentsMd(client, path.join(folder, 'app'))).toBe(isRead);
});

test('Claude Code reads an AGENTS.md that CLAUDE.md links to', async () => {
  const folder = scratchFolder();
  writeAll(folder, { 'AGENTS.md': RULES });
  fs.symlinkSync('AGENTS.md', path.join(folder, 'CLAUDE.md'));
  expect(await readsAgentsMd('claude', folder)).toBe(true);
});

test.each([
  [{}, undefined],
  [{ 'CLAUDE.md': '@AGENTS.md' }, undefined],
  [{ '.claude/CLAUDE.md': 'x' }, '.claude/CLAUDE.md'],
])('with %j, a new AGENTS.md would be hidden from Claude Code by %s', (files, rival) => {
  const folder = scratchFolder();
  writeAll(folder, files);
  expect(claudeReadsInstead(folder)).toBe(rival && path.join(folder, rival));
});

test("the files above the working folder count against Codex's budget, and stay within it", () => {
  const folder = scratchFolder();
  writeAll(folder, { '.git/HEAD': '', 'AGENTS.md': 'a'.repeat(768), 'app/AGENTS.md': 'b'.repeat(32_000) });
  expect(codexReading(path.join(folder, 'app')).isWhole).toBe(true);
  writeAll(folder, { 'AGENTS.md': 'a'.repeat(769) });
  expect(codexReading(path.join(folder, 'app'))).toEqual({ isWhole: false, budgetWithout: 769 });
});

test.each([
  ['codex', '注'.repeat(44_000), ['exec']],
  ['Gemini', 'Short', []],
  ['opencode', 'Short', ['run']],
  ['copilot', 'Short', []],
])('%s gets a prompt that no argument can carry in its first message', async (name, prompt, args) => {
  const launch = await launchOf(findClient(name), [], { folder: scratchFolder(), taskId: 1, prompt });
  expect(launch).toEqual({ file: name.toLowerCase(), args, input: expect.stringContaining(prompt) });
});
