import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../helpers/catalog.ts';
import { boardProject, PERSON, REPOSITORY, writeFile } from '../../helpers/project.ts';
import { preloading } from '../../store/helpers/processes.ts';

function shop() {
  const project = boardProject();
  project.writeEpic('CHECKOUT', { name: 'New checkout' }, 'One page, no account.');
  project.writeTask(
    1,
    {
      title: 'Print {{ 7 * 7 }}',
      epicId: 'CHECKOUT',
      acceptance: [{ id: 'AC-1', text: 'A {% raw %} code works', done: false }],
      history: [
        { at: '2026-10-11T00:00:00Z', kind: 'create', reason: 'Created.' },
        { at: '2026-10-12T00:00:00Z', actor: 'human', reason: 'Mind the rounding.' },
      ],
    },
    'Show {{ project.name }} & <b>.',
  );
  project.writeTask(2, { title: 'Loose end' });
  writeFile(path.join(project.folder, 'AGENTS.md'), 'Indent\twith tabs.');
  return project;
}

test('the built-in prompt has the task as data, its epic, its notes and AGENTS.md', async () => {
  const prompt = await shop().text('prompt', '--task', '#1', '--as', 'builder');
  for (const part of [
    'You are builder',
    '#1 Print {{ 7 * 7 }}',
    'Show {{ project.name }} & <b>.',
    '- [ ] AC-1: A {% raw %} code works',
    'One page, no account.',
    'human: Mind the rounding.',
    'Indent\twith tabs.',
    'agboard state 1 pending --no-wait',
  ]) {
    expect(prompt).toContain(part);
  }
  expect(prompt).not.toContain('Created.');
});

test("a long history keeps the person's comments, and the latest of the rest", async () => {
  const project = boardProject();
  const at = '2026-10-11T00:00:00Z';
  const notes = Array.from({ length: 21 }, (_, index) => ({
    at,
    actor: 'ai',
    by: 'old',
    reason: `Step ${index}.`.padEnd(200, '.'),
  }));
  project.writeTask(1, { history: [{ at, reason: 'Mind the rounding.' }, ...notes] });
  const prompt = await project.text('prompt', '--task', 1);
  expect(prompt).toMatch(/older entries are left out.*Mind the rounding\.\n[^\n]*old: Step 13\..*Step 20\./s);
});

test('bookkeeping is left out, and a send-back reads as a request', async () => {
  const project = boardProject();
  project.writeTask(1, { taskStatus: 'done' });
  await project.json('send-back', 1, '--reason', 'You changed nothing', ...PERSON);
  await project.json('edit', 1, '--label', 'ui', ...PERSON);
  await project.json('mv', 1, 'doing', ...PERSON);
  const prompt = await project.text('prompt', '--task', 1);
  expect(prompt).toContain('- [ ] AC-1: Act on this feedback: "You changed nothing"');
  expect(prompt).not.toMatch(/Edited|Moved to/);
  expect(await project.text('show', 1)).toContain('AC-1 Act on this feedback');
});

test('what other tasks add to a prompt has a limit', async () => {
  const project = boardProject();
  const history = [{ at: '2026-10-11T00:00:00Z', kind: 'summary', actor: 'ai', reason: '🛒'.repeat(4000) }];
  const ids = Array.from({ length: 20 }, (_, at) => at + 2);
  for (const id of ids) project.writeTask(id, { title: '長'.repeat(200), taskStatus: 'done', history });
  for (const id of ids) project.writeTask(id + 20, { title: '長'.repeat(200), dependsOn: [1] });
  project.writeTask(1, { dependsOn: ids });
  const prompt = await project.text('prompt', '--task', 1);
  expect(prompt).toMatch(/🛒….*And 14 more.*What comes next.*And 16 more/s);
  expect(Buffer.byteLength(prompt)).toBeLessThan(4800);
});

test('without a task, the built-in prompt says to claim one', async () => {
  expect(await boardProject().text('prompt')).toContain('agboard claim --json');
});

test("--template comes before the board's prompt.md, and both get every variable", async () => {
  const project = shop();
  project.write(
    'prompt.md',
    '\ufeff{{ project.name }} {{ task.id }}\r\n{{ epic.id }} {{ progress.unassigned[0].id }}\r\n',
  );
  expect(await project.json('prompt', '--task', 1)).toEqual({ prompt: 'shop 1\nCHECKOUT 2' });
  writeFile(path.join(project.folder, 'own.html'), '{{ task.body | trim }} {{ agent.name }}\n');
  const { prompt } = await project.json('prompt', '--task', 1, '--template', 'own.html', '--as', 'builder');
  expect(prompt).toBe('Show {{ project.name }} & <b>. builder');
});

test('the example template works with and without a task', async () => {
  const project = shop();
  const template = ['--template', path.join(REPOSITORY, 'examples/prompt.md')];
  expect(await project.text('prompt', '--task', 1, ...template)).toContain('- AC-1: A {% raw %} code works');
  expect(await project.text('prompt', ...template)).toContain('- 1: Print {{ 7 * 7 }}\n- 2: Loose end');
});

test.each([
  ['a syntax error', 'one\ntwo\n{% if %}', /prompt\.md:3: syntax error/],
  ['an unknown variable', 'one\n{{ projekt.name }}', /prompt\.md:2: undefined value.*projekt/],
  ['an unguarded AGENTS.md', '{{ files.agents_md }}', /prompt\.md:1: undefined value/],
  ['a runaway loop', '\n{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}', /:2: .*fuel/],
  ['endless recursion', '{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}', /:1: .*recursion/],
  ['too much text', '{% for a in range(17) %}{{ "x" * 2 ** 20 }}{% endfor %}', /16 MiB/],
  ['Latin-1', Buffer.from('one\ncafé', 'latin1'), /prompt\.md:2: The file is not UTF-8/],
])('a template with %s is refused', async (_, source, message) => {
  const project = boardProject();
  project.write('prompt.md', source);
  expect(await project.error('prompt')).toMatchObject({
    code: 'file_invalid',
    message: expect.stringMatching(message),
  });
});

test.each([
  [['--task', 9], 'task_not_found'],
  [['--template', 'missing.md'], 'file_error'],
  [['--session', ''], 'invalid_argument'],
])('%j is %s', async (args, code) => {
  expect((await boardProject().error('prompt', ...args)).code).toBe(code);
});

test('control characters are harmless as text, and exact in JSON', async () => {
  const project = boardProject();
  project.writeTask(1, { title: 'Red \u001b[31m' });
  expect(await project.text('prompt', '--task', 1)).not.toContain('\u001b');
  expect((await project.json('prompt', '--task', 1)).prompt).toContain('Red \u001b[31m');
});

test.each([
  ['doubles a text', `{% set text = "x" * 2 ** 20 %}${'{% set text = text ~ text %}'.repeat(12)}{{ text | length }}`],
  ['prints without end', '{% for a in range(3000) %}{{ "x" * 2 ** 20 }}{% endfor %}'],
  [
    'keeps many texts',
    '{% set all = namespace(texts=[]) %}{% for a in range(900) %}{% set all.texts = [all.texts, a ~ "x" * 2 ** 21] %}{% endfor %}',
  ],
])('a template that %s is stopped well under 512 MiB', async (_, source) => {
  const project = boardProject();
  project.write('prompt.md', source);
  // WebAssembly's memory never shrinks, so the size at the end is the peak.
  const env = preloading("process.on('exit', () => fs.writeFileSync('peak', String(process.memoryUsage.rss())));");
  const { stderr } = await project.run(['prompt', '--json'], { env });
  expect(JSON.parse(stderr).error).toMatchObject({
    code: 'file_invalid',
    message: expect.stringContaining('160 MiB of memory'),
  });
  expect(Number(fs.readFileSync(path.join(project.folder, 'peak'), 'utf8'))).toBeLessThan(512 * 2 ** 20);
});

test('every command that a prompt names exists', () => {
  const folder = path.join(REPOSITORY, 'source/agents/prompt');
  const source = fs.readdirSync(folder).map((file) => fs.readFileSync(path.join(folder, file), 'utf8'));
  const named = source.join('').match(/(?<=(`| {3})agboard )[a-z]+( [a-z]+)?/g);
  expect(named).toContain('history add');
  expect(named.filter((words) => !COMMANDS.some(({ name }) => name === words))).toEqual([]);
});
