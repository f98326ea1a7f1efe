// The built command in a real pseudo-terminal.
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { boardProject, COMMAND, emptyProject, writeFile } from '../helpers/project.ts';
import { KEYS, openTerminal } from '../helpers/terminal.mjs';
import { mount } from './harness.tsx';

const { enter, escape: esc, tab, ctrl } = KEYS;

function start(project, file, args, { env, ...options } = {}) {
  const terminal = openTerminal(file, args, {
    cwd: project.folder,
    env: { ...project.env, CI: 'true', ...env },
    ...options,
  });
  onTestFinished(terminal.close);
  return terminal;
}

async function open(project, options) {
  const terminal = start(project, process.execPath, [COMMAND], options);
  await terminal.waitFor(/\? keys|esc close/);
  return terminal;
}

/** In a shell, which then reports the exit status and the terminal's settings. `$PID` names the board's process. */
async function openInShell(project, env) {
  const script = `echo before; sh -c 'echo $$ > pid; exec "$0" "$1"' "$0" "$1"; echo "status $?"; stty -a; echo end`;
  const terminal = start(project, 'sh', ['-c', script, process.execPath, COMMAND], { env, rows: 100 });
  await terminal.waitFor('? keys');
  return { terminal, pid: Number(fs.readFileSync(path.join(project.folder, 'pid'), 'utf8')) };
}

function expectRestored({ emulator, output }) {
  expect(emulator.buffer.active.type).toBe('normal');
  expect(emulator.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none', wraparoundMode: true });
  expect(output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(output.lastIndexOf('\x1b[?25l'));
}

function someTasks(count = 3) {
  const project = boardProject();
  for (let id = 1; id <= count; id++) project.writeTask(id);
  return project;
}

test('an agent waits, asks and blocks; the answer on the board wakes it; its last tick finishes the card', async () => {
  const project = someTasks(0);
  project.writeTask(1, { title: 'My own errand', assignee: 'human' });
  const waiting = project.json('wait', '--until', 'task', '--idle-timeout', 60);
  const terminal = await open(project);
  terminal.type(`nMigrate orders${tab}They open${enter}${enter}`);
  expect(await waiting).toMatchObject({ kind: 'task', task: { id: 2, title: 'Migrate orders' } });

  await project.json('mv', 2, 'doing');
  const choices = [
    { id: 'drop', label: 'Drop them' },
    { id: 'keep', label: 'Keep them' },
  ];
  const asking = project.json(
    'state',
    2,
    'pending',
    '--request-json',
    JSON.stringify({ question: 'Old ones too?', choices }),
  );
  await terminal.waitFor((screen) => screen.includes('▲ Old ones too?') && terminal.title.includes('1 question'));
  expect(terminal.output).toContain('\x07');
  expect(terminal.output).toContain('\x1b]9;');
  terminal.type(`a2and index them${enter}`);
  expect(await asking).toMatchObject({
    task: { id: 2, agentStatus: 'idle' },
    answer: { actor: 'human', choiceId: 'keep', choiceLabel: 'Keep them', text: 'and index them' },
  });

  terminal.type('1');
  await terminal.waitFor(/Doing 1.*Done 0/);
  await project.json('ac', 'check', 2, 1);
  await terminal.waitFor(/Doing 0.*Done 1/);
  expect(terminal.title).toBe('shop · agboard');
});

test('the screen is what Ink itself draws, and a key rewrites only the rows that changed', async () => {
  const project = someTasks(30);
  const [terminal, ink] = await Promise.all([open(project), mount(project)]);
  for (const keys of ['G', 'n', esc, '?']) {
    const expected = await ink.press(keys);
    terminal.type(keys);
    await terminal.waitFor((screen) => screen === expected);
  }
  terminal.type('qg');
  await terminal.waitFor('▌ 1 Task 1');
  const seen = terminal.output.length;
  terminal.type('j');
  await terminal.waitFor('▌ 2 Task 2');
  expect(terminal.output.slice(seen).split('\x1b[2K').length - 1).toBeLessThanOrEqual(4);
  expect(terminal.output).not.toContain('\x1b[2J');
  expect(terminal.output).not.toContain('\x1b[3J');
});

test('it follows a resize down to 40×12 and up to a side pane', async () => {
  const terminal = await open(someTasks());
  terminal.resize(40, 12);
  await terminal.waitFor(/\[Todo 3\][\s\S]*Task 1[\s\S]*╯\n.*q quit$/);
  terminal.click(terminal.lines()[1].indexOf('Doing'), 1);
  await terminal.waitFor('[Doing 0]');
  terminal.type('h');
  terminal.resize(30, 8);
  await terminal.waitFor('40×12');
  terminal.resize(160, 45);
  await terminal.waitFor(/Done 0.*╮╭ Task 1 /);
  expect(terminal.lines()[43]).toHaveLength(160);
});

test('fast keys each act on the result of the one before', async () => {
  const terminal = await open(someTasks(20));
  terminal.type(`${'j'.repeat(9)}${KEYS.down}LLnOne${enter}nTwo${enter}L`);
  const screen = await terminal.waitFor('Moved task 22 to Doing.');
  expect(screen).toMatch(/Todo 20.*Doing 1.*Done 1.*\n.*▌22 Two.*11 Task 11/);
});

test('a paste is text: it sends nothing and runs no keys', async () => {
  const project = someTasks();
  const terminal = await open(project);
  terminal.paste('xq');
  terminal.type('c');
  terminal.paste('first line\rsecond line\r');
  await terminal.waitFor(/Comment on task 1[\s\S]*first line.*\n.*second line/);
  expect(project.readTask(1)).not.toContain('first line');
  terminal.type(enter);
  await terminal.waitFor('Commented on task 1.');
  expect((await project.json('show', 1)).task).toMatchObject({
    archivedAt: null,
    history: [{ reason: 'first line\nsecond line' }],
  });
});

test('Japanese and emoji keep the borders straight, and the real cursor is at the caret', async () => {
  const project = someTasks(1);
  project.writeTask(2, { title: '注文メールを送る한국어 e\u0301 👨‍👩‍👧 ❤️ 🇯🇵 とても長い題名です' });
  const terminal = await open(project);
  const buffer = () => terminal.emulator.buffer.active;
  await terminal.waitFor('注文メール');
  for (let y = 2; y < 22; y++) {
    expect([0, 26, 27, 53, 54, 79].map((x) => buffer().getLine(y).getCell(x).getChars()).join('')).toBe('││││││');
  }
  terminal.type(`n日本👨‍👩‍👧${KEYS.backspace}語${KEYS.left}`);
  const underCursor = () => buffer().getLine(buffer().cursorY).getCell(buffer().cursorX)?.getChars();
  await terminal.waitFor((screen) => screen.includes('日本語') && underCursor() === '語');
  terminal.type(`🎉${enter}`);
  await terminal.waitFor('Added task 3.');
  expect(project.readTask(3)).toContain('日本🎉語');
});

test('the mouse selects, scrolls and opens', async () => {
  const terminal = await open(someTasks());
  const row = terminal.lines().findIndex((line) => line.includes('Task 2'));
  terminal.click(8, row);
  await terminal.waitFor('▌ 2 Task 2');
  terminal.wheelDown(8, row);
  await terminal.waitFor('▌ 3 Task 3');
  terminal.click(
    8,
    terminal.lines().findIndex((line) => line.includes('Task 3')),
  );
  await terminal.waitFor('╭ Task 3');
  terminal.click(terminal.lines()[0].indexOf('Epics'), 0);
  await terminal.waitFor('Finished per day');
});

test('the preference turns the mouse off, and NO_COLOR the colours', async () => {
  const project = someTasks();
  writeFile(path.join(project.env.AGBOARD_HOME, 'preferences.json'), '{"mouse": false}');
  const terminal = await open(project, { env: { NO_COLOR: '1' }, background: '#ffffff' });
  terminal.type('j');
  await terminal.waitFor('▌ 2 Task 2');
  expect(terminal.emulator.modes.mouseTrackingMode).toBe('none');
  expect(terminal.output).not.toMatch(/[[;](3\d|4\d|9\d)[\d;]*m/);
});

test('the editor gets its arguments, the terminal and the keys, and an agent’s write meanwhile is kept', async () => {
  const project = someTasks();
  const editor = path.join(project.folder, 'my editor.sh');
  writeFile(editor, 'echo "editing with $1"; read -r line; printf "\\n%s\\n" "$line" >> "$2"\n');
  const terminal = await open(project, { env: { EDITOR: `sh "${editor}" --wait` } });
  terminal.type('e');
  await terminal.waitFor('editing with --wait');
  expectRestored(terminal);
  await project.json('history', 'add', 1, '--reason', 'From the agent');
  terminal.type(`quixotic words${enter}`);
  await terminal.waitFor('Todo 3');
  terminal.type(enter);
  await terminal.waitFor(/quixotic words[\s\S]*From the agent/);
});

test('an editor that is missing is named, and the board carries on', async () => {
  const terminal = await open(someTasks(), { env: { VISUAL: 'no-such-editor' } });
  terminal.type('e');
  await terminal.waitFor('"no-such-editor" was not found');
});

async function quitInForm({ terminal }) {
  terminal.type('nx');
  await terminal.waitFor(/Title +x/);
  terminal.type(ctrl('c'));
}

test.each([
  ['q', ({ terminal }) => terminal.type('q'), ''],
  ['Ctrl-C in a form, whose text is printed', quitInForm, 'Not saved (New task, title):\nx\n\n'],
  ['SIGTERM', ({ pid }) => process.kill(pid, 'SIGTERM'), ''],
  ['SIGQUIT', ({ pid }) => process.kill(pid, 'SIGQUIT'), ''],
  ['SIGHUP', ({ pid }) => process.kill(pid, 'SIGHUP'), ''],
])('the terminal is restored after %s', async (_, end, unsent) => {
  const opened = await openInShell(someTasks());
  await end(opened);
  const screen = await opened.terminal.waitFor(/^end$/m);
  expect(screen.split('status 0\n')[0]).toBe(`before\n${unsent}`);
  expect(screen).toMatch(/\sicanon\s[\s\S]*\secho\s/);
  expectRestored(opened.terminal);
});

test('the terminal is restored after a crash, and the error can be read', async () => {
  const project = someTasks();
  const fault = path.join(project.folder, 'fault.cjs');
  writeFile(fault, "process.on('SIGWINCH', () => { throw new Error('a planted fault'); });");
  const { terminal, pid } = await openInShell(project, { NODE_OPTIONS: `--require ${fault}` });
  process.kill(pid, 'SIGWINCH');
  expect(await terminal.waitFor(/^end$/m)).toMatch(/a planted fault[\s\S]*status 1\n[\s\S]*\sicanon\s/);
  expectRestored(terminal);
});

test('Ctrl-Z gives the shell its terminal, and fg brings the board back', async () => {
  const terminal = start(someTasks(), 'sh', ['-i'], { env: { PS1: 'ready> ', ENV: '' } });
  await terminal.waitFor('ready>');
  terminal.type(`"${process.execPath}" "${COMMAND}"${enter}`);
  await terminal.waitFor('? keys');
  terminal.type(ctrl('z'));
  await terminal.waitFor(/(Stopped|Suspended)[\s\S]*ready>/);
  expectRestored(terminal);
  terminal.type(`fg${enter}`);
  await terminal.waitFor('▌ 1 Task 1');
  terminal.type('j');
  await terminal.waitFor('▌ 2 Task 2');
});

test('a first run creates the board, walks through the guide and leaves no sample behind', async () => {
  const project = emptyProject();
  const terminal = await open(project);
  await terminal.waitFor('No board here yet');
  terminal.type('y');
  await terminal.waitFor('Take the guide');
  terminal.type('y');
  await terminal.waitFor('Guide 1/2');
  terminal.type('L');
  await terminal.waitFor('Guide 2/2');
  terminal.type(`a1${enter}`);
  await terminal.waitFor('agboard setup');
  expect((await project.json('ls')).tasks).toEqual([]);
});

test('the switcher opens another known board', async () => {
  const [project, other] = [someTasks(), emptyProject()];
  await other.run(['init', 'garden'], { env: project.env });
  other.writeTask(1, { title: 'Plant beans' });
  const terminal = await open(project);
  terminal.type('p');
  await terminal.waitFor('garden');
  terminal.click(
    10,
    terminal.lines().findIndex((line) => line.includes('garden')),
  );
  await terminal.waitFor(/^ garden[\s\S]*Plant beans/);
});

test.each([
  ['SIGQUIT', (terminal) => terminal.kill('SIGQUIT')],
  ['the terminal closes', (terminal) => terminal.hangUp()],
])('unsent text is offered back after %s', async (_, end) => {
  const project = someTasks();
  const first = await open(project);
  first.type('cHalf a thought');
  await first.waitFor('Half a thought');
  end(first);
  await first.exited;
  const second = await open(project);
  await second.waitFor(/Unsent text[\s\S]*Comment on task 1: Half a thought/);
  second.type(`yc, finished${enter}`);
  await second.waitFor('Commented on task 1.');
  expect(project.readTask(1)).toContain('Half a thought, finished');
  second.type('q');
  await second.exited;
  expect(fs.readdirSync(path.join(project.root, '.local/unsent'))).toEqual([]);
});

test('a paste of 10 MB is refused, and the form keeps its text', async () => {
  const terminal = await open(someTasks());
  terminal.type('cKept');
  await terminal.paste('xq words\r'.repeat(1_200_000));
  await terminal.waitFor(/Kept[\s\S]*The paste was left out/);
});
