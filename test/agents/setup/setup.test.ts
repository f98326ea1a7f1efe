import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { execa } from 'execa';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { boardProject, COMMAND, emptyProject, scratchFolder, writeFile } from '../../helpers/project.ts';

const SETTINGS = '.claude/settings.json';
const SKILL = '.claude/skills/agboard/SKILL.md';

function projectWith(files = {}, project = boardProject()) {
  for (const [file, text] of Object.entries(files)) writeFile(path.join(project.folder, file), text);
  const tree = () =>
    Object.fromEntries(
      fs
        .readdirSync(project.folder, { recursive: true })
        .filter((name) => !/^\.(agboard|git)\b/.test(name))
        .map((name) => [name, path.join(project.folder, name)])
        .map(([name, file]) => [name, fs.statSync(file).isFile() ? fs.readFileSync(file, 'utf8') : 'folder']),
    );
  return { ...project, tree, at: (file) => path.join(project.folder, file) };
}

const actions = ({ files }) => Object.fromEntries(files.map(({ file, action }) => [file, action]));

test('connects both clients from a subfolder, once, with no path of this machine', async () => {
  const project = projectWith({ 'src/a.js': '' });
  const before = project.tree();
  const { stdout } = await project.run(['setup', '--mcp'], { cwd: project.at('src') });
  expect(stdout).toMatch(/trust the hooks in \/hooks.*writable_roots/s);
  expect(stdout).toContain('Started in a subfolder, it gets no hook');
  const tree = project.tree();
  const events = ['SessionStart', 'SubagentStart', 'UserPromptSubmit', 'PostToolUse', 'SessionEnd'];
  expect(Object.keys(JSON.parse(tree[SETTINGS]).hooks)).toEqual([...events, 'PostToolUseFailure']);
  const command = 'agboard hook --agent codex --live || exit 0';
  const entry = { hooks: [{ type: 'command', command, commandWindows: `cmd /d /c "${command}"`, timeout: 15 }] };
  expect(JSON.parse(tree['.codex/hooks.json'])).toEqual({
    hooks: Object.fromEntries(events.map((name) => [name, [entry]])),
  });
  const server = { agboard: { command: 'agboard', args: ['mcp'] } };
  expect(JSON.parse(tree['.mcp.json'])).toEqual({ mcpServers: server });
  expect(parse(tree['.codex/config.toml'])).toEqual({
    mcp_servers: { agboard: { ...server.agboard, env_vars: ['AGBOARD_AGENT', 'AGBOARD_BOARD'] } },
  });
  expect(tree[SKILL]).toMatch(/^---\nname: agboard\ndescription: /);
  expect(tree['.agents/skills/agboard/SKILL.md']).toBe(tree[SKILL]);
  expect(tree['AGENTS.md']).toContain('agboard claim');
  expect(JSON.stringify(tree)).not.toMatch(new RegExp(`${project.folder}|agboard\\.cjs`));

  expect(new Set(Object.values(actions(await project.json('setup', '--mcp'))))).toEqual(new Set(['unchanged']));
  expect(project.tree()).toEqual(tree);
  fs.rmSync(project.root, { recursive: true });
  await project.json('setup', '--remove');
  expect(project.tree()).toEqual(before);
});

test('installs a command that works in a shell, and is harmless without agboard', async () => {
  const project = projectWith();
  await project.json('setup');
  const { command } = JSON.parse(project.tree()[SETTINGS]).hooks.SessionStart[0].hooks[0];
  const bin = scratchFolder();
  const fire = () => execa('/bin/sh', ['-c', command], { cwd: project.folder, input: '{}', env: { PATH: bin } });
  expect(await fire()).toMatchObject({ exitCode: 0, stdout: '' });
  fs.symlinkSync(COMMAND, path.join(bin, 'agboard'));
  fs.symlinkSync(process.execPath, path.join(bin, 'node'));
  expect((await fire()).stdout).toContain('AGBOARD_PROGRESS');
});

test.each([
  ['claude', SETTINGS, { command: 'agboard hook --agent claude --live; exit 0' }],
  ['codex', '.codex/hooks.json', { commandWindows: 'cmd /d /c "agboard hook --agent codex --live || exit 0"' }],
])("brings an earlier release's %s hook up to date for PowerShell, in place", async (client, file, changed) => {
  const earlier = { type: 'command', command: `agboard hook --agent ${client} --live || exit 0`, timeout: 30 };
  const own = { type: 'command', command: 'make lint' };
  const settings = (...hooks) => JSON.stringify({ hooks: { SessionStart: [{ hooks }] } });
  const project = projectWith({ [file]: settings(earlier, own) });
  await project.json('setup', '--agent', client);
  expect(JSON.parse(project.tree()[file]).hooks.SessionStart).toEqual([{ hooks: [{ ...earlier, ...changed }, own] }]);
  expect((await project.run(['setup', '--agent', client, '--check'])).exitCode).toBe(0);
  writeFile(project.at(file), settings(earlier, own));
  await project.json('setup', '--remove');
  expect(project.tree()[file]).toBe(settings(own));
});

test('names the files that git ignores with their rule, until they are tracked', async () => {
  const project = projectWith({ '.gitignore': '.claude/\n*.md\n!SKILL.md\n' });
  const git = (...args) => execa('git', args, { cwd: project.folder });
  const ignored = async (...flags) =>
    (await project.json('setup', ...flags)).steps.filter((step) => step.startsWith('Git ignores'));
  expect(await ignored('--dry-run')).toEqual([]);
  await git('init');
  const expected = [
    expect.stringContaining(`${SETTINGS} and ${SKILL}, by the rule \`.claude/\` at .gitignore:1`),
    expect.stringContaining('ignores AGENTS.md, by the rule `*.md` at .gitignore:2'),
  ];
  expect(await ignored('--dry-run')).toEqual(expected);
  expect(await ignored()).toEqual(expected);
  await git('add', '--force', '.claude', 'AGENTS.md');
  expect(await ignored()).toEqual([]);
});

test("gives back the user's files byte for byte, empty and unusual ones too", async () => {
  const project = projectWith({
    [SETTINGS]: '\ufeff{\r\n\t"model": "x",\r\n\t"hooks": { "PostToolUse": [ ] }\r\n}',
    '.codex/hooks.json': '',
    '.mcp.json': '{}',
    '.codex/config.toml': '# mine\n[mcp_servers.other]\ncommand = "x"',
    'AGENTS.md': '# Rules\r\n\r\nSave $& and 注',
  });
  fs.chmodSync(project.at(SETTINGS), 0o600);
  const before = project.tree();
  await project.json('setup', '--mcp');
  const tree = project.tree();
  expect(tree['AGENTS.md'].startsWith(before['AGENTS.md'])).toBe(true);
  expect(tree['AGENTS.md'] + tree[SETTINGS]).not.toMatch(/[^\r]\n/);
  expect(Object.keys(parse(tree['.codex/config.toml']).mcp_servers)).toEqual(['other', 'agboard']);
  await project.json('setup', '--remove');
  expect(project.tree()).toEqual(before);
  expect(fs.statSync(project.at(SETTINGS)).mode & 0o777).toBe(0o600);
});

test('--remove keeps what the user added since, and what the other client needs', async () => {
  const project = projectWith();
  await project.json('setup');
  const settings = JSON.parse(project.tree()[SETTINGS]);
  const lint = { type: 'command', command: 'npm run lint' };
  settings.hooks.PostToolUse[0].hooks.push(lint);
  writeFile(project.at(SETTINGS), JSON.stringify(settings));
  fs.appendFileSync(project.at('AGENTS.md'), 'Mine.\n');
  await project.json('setup', '--remove', '--agent', 'claude');
  expect(JSON.parse(project.tree()[SETTINGS])).toEqual({ hooks: { PostToolUse: [{ hooks: [lint] }] } });
  await project.json('setup', '--check', '--agent', 'codex');
  await project.json('setup', '--remove', '--agent', 'codex');
  expect(project.tree()).toEqual({ '.claude': 'folder', [SETTINGS]: expect.any(String), 'AGENTS.md': 'Mine.\n' });
});

test("leaves alone an edited skill or block, and the user's own server", async () => {
  const project = projectWith({
    '.mcp.json': '{"mcpServers":{"agboard":{"command":"npx"}}}',
    '.codex/config.toml': '[mcp_servers.agboard]\ncommand = "npx"\n',
  });
  await project.json('setup', '--mcp');
  fs.appendFileSync(project.at(SKILL), 'Also run the linter.\n');
  writeFile(project.at('AGENTS.md'), project.tree()['AGENTS.md'].replace('Task board', 'Our board'));
  const before = project.tree();
  const kept = [SKILL, '.mcp.json', '.codex/config.toml', 'AGENTS.md'];
  for (const flag of ['--mcp', '--remove']) {
    const result = await project.json('setup', flag);
    for (const file of kept) expect([actions(result)[file], project.tree()[file]]).toEqual(['kept', before[file]]);
  }
});

test("brings an earlier release's lines up to date where they stand", async () => {
  const old = `<!-- agboard:begin ${crc32('Old.').toString(16).padStart(8, '0')} -->\nOld.\n<!-- agboard:end -->\n`;
  const project = projectWith({ 'AGENTS.md': `Above.\n\n${old}\nBelow.\n` });
  await project.json('setup');
  expect(project.tree()['AGENTS.md']).toMatch(
    /^Above\.\n\n<!-- agboard:begin \w+ -->\n## Task board.*end -->\n\nBelow\.\n$/s,
  );
});

test('--dry-run and --check change nothing, and --check fails until it is set up', async () => {
  const project = projectWith({ 'CLAUDE.md': 'Rules.\n' });
  const planned = await project.json('setup', '--dry-run', '--agent', 'claude');
  expect(actions(planned)).toEqual({ [SETTINGS]: 'create', [SKILL]: 'create', 'AGENTS.md': 'create' });
  expect(planned.steps.join('\n')).toContain('@AGENTS.md');
  expect((await project.run(['setup', '--check'])).exitCode).toBe(1);
  expect(project.tree()).toEqual({ 'CLAUDE.md': 'Rules.\n' });
  await project.json('setup');
  const tree = project.tree();
  await project.json('setup', '--remove', '--dry-run');
  expect(await project.text('setup', '--check')).toContain('is set up');
  expect((await project.run(['setup', '--check', '--mcp'])).exitCode).toBe(1);
  expect(project.tree()).toEqual(tree);
});

test.each([
  ['.codex/hooks.json', '{\n  "hooks": {},\n}', 'line 3'],
  [SETTINGS, '[]', 'JSON object'],
  [SETTINGS, '{"hooks": {"PostToolUse": {}}}', 'hooks.PostToolUse'],
  ['.codex/config.toml', 'a = 1\nb =\n', 'line 2'],
  ['.codex/config.toml', 'mcp_servers = { other = {} }\n', 'mcp_servers'],
  ['AGENTS.md', Buffer.from('\ufeffRules', 'utf16le'), 'UTF-8'],
])('refuses an unusable %s and changes no file (%#)', async (file, text, cause) => {
  const project = projectWith({ [file]: text });
  const before = project.tree();
  const { code, message } = await project.error('setup', '--mcp');
  expect([code, message]).toEqual(['file_invalid', expect.stringContaining(cause)]);
  expect(message).toContain(file);
  expect(project.tree()).toEqual(before);
});

test('writes through a link inside the project, and refuses one that leads out', async () => {
  const project = projectWith({ 'CLAUDE.md': 'Rules.\n' });
  fs.symlinkSync('CLAUDE.md', project.at('AGENTS.md'));
  expect((await project.json('setup', '--dry-run')).steps.join()).not.toContain('@AGENTS.md');
  await project.json('setup', '--agent', 'codex');
  expect(fs.readlinkSync(project.at('AGENTS.md'))).toBe('CLAUDE.md');
  expect(project.tree()['CLAUDE.md']).toContain('agboard claim');
  const outside = scratchFolder();
  fs.symlinkSync(outside, project.at('.claude'));
  expect((await project.error('setup')).message).toContain('outside the project');
  expect(fs.readdirSync(outside)).toEqual([]);
});

test("registers git's merge driver, but not on a dry run", async () => {
  const project = projectWith();
  const git = (...args) => execa('git', args, { cwd: project.folder, reject: false });
  const driver = async () => (await git('config', 'merge.agboard.driver')).stdout;
  await git('init');
  await project.json('setup', '--dry-run');
  expect(await driver()).toBe('');
  await project.json('setup');
  expect(await driver()).toContain('agboard merge-driver');
});

test('in a linked worktree, writes there and names the board that the sandbox must allow', async () => {
  const main = projectWith();
  const worktree = projectWith({}, emptyProject());
  for (const args of [['init'], ['commit', '--allow-empty', '-m', 'Start'], ['worktree', 'add', worktree.folder]])
    await execa('git', args, { cwd: main.folder });
  const { folder, steps } = await worktree.json('setup', '--agent', 'codex');
  expect(folder).toBe(worktree.folder);
  expect(steps).toContainEqual(expect.stringContaining(`outside this folder, add "${main.root}"`));
  expect(main.tree()).toEqual({});
  expect(steps).toContainEqual(expect.stringContaining('Commit these files'));
  expect((await worktree.json('setup', '--agent', 'codex')).steps.join()).not.toContain('Commit');
});

test('needs a board that the hook will find, and sensible flags', async () => {
  const project = projectWith({}, emptyProject());
  expect((await project.error('setup')).code).toBe('folder_unbound');
  expect((await project.error('setup', '--board', boardProject().folder)).reason).toContain('project bind');
  expect((await project.error('setup', '--agent', 'vim')).exitCode).toBe(2);
  expect((await project.error('setup', '--check', '--remove')).exitCode).toBe(2);
  expect(project.tree()).toEqual({});
});
