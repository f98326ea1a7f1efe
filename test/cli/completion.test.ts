import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { asking, conditions, QUESTION } from '../helpers/commands.ts';
import { boardProject, COMMAND, emptyProject, writeFile } from '../helpers/project.ts';

function shop() {
  const project = boardProject();
  project.writeEpic('CHECKOUT', { name: 'New checkout' });
  project.writeTask(1, { title: 'Pay \u001b[2J now', labels: ['area:api', '$(touch hacked)'] });
  project.writeTask(12, { ...asking(), acceptance: conditions(true, false) });
  project.writeTask(3, { archivedAt: '2026-01-01T00:00:00Z' });
  return project;
}

async function complete(project, ...words) {
  const { stdout } = await project.run(['completion', 'bash', '--json', '--', ...words]);
  return JSON.parse(stdout).candidates.map(({ value }) => value);
}

test.each([
  [['se'], ['search', 'send-back']],
  [
    ['ac', ''],
    ['add', 'check', 'uncheck', 'rm'],
  ],
  [
    ['--json', 'show', ''],
    ['1', '12'],
  ],
  [
    ['mv', '--reason', 'why', '1', 'do'],
    ['doing', 'done'],
  ],
  [['archive', '1', '12'], ['12']],
  [['restore', ''], ['3']],
  [
    ['ac', 'check', '12', ''],
    ['AC-1', 'AC-2'],
  ],
  [['ac', 'check', 'x', ''], []],
  [['answer', '12', ''], QUESTION.choices.map(({ id }) => id)],
  [
    ['config', ''],
    ['get', 'set', 'reset'],
  ],
  [['config', 'set', 'm'], ['mouse']],
  [
    ['project', 'unset', ''],
    ['check', 'review'],
  ],
  [['run', '--agent', 'g'], ['gemini']],
  [['run', '--land', 'p'], ['pr']],
  [['import', '--from', 'k'], ['kiro']],
  [['land', '1', '12'], ['12']],
  [
    ['edit', '1', '--no-'],
    ['--no-draft', '--no-review'],
  ],
  [['add', 'x', '--epic', ''], ['CHECKOUT']],
  [['epic', 'show', 'C'], ['CHECKOUT']],
  [['ls', '--state', 'p'], ['pending']],
  [['add', 'x', '--desc-file', ''], []],
  [['ls', '--state=p'], ['--state=pending']],
  [['mv', '--reason=why', '1', 't'], ['todo']],
])('%j is completed with %j', async (words, expected) => {
  const found = await complete(shop(), ...words);
  expect(found.filter((value) => value !== 'setup')).toEqual(expected);
});

test('outside a board there are commands but no IDs', async () => {
  expect(await complete(emptyProject(), 'sho')).toEqual(['show']);
  expect(await complete(emptyProject(), 'show', '')).toEqual([]);
});

test("a title can't steer the terminal", async () => {
  expect(await shop().text('completion', 'zsh', '--', 'show', '')).toBe('1\tPay \ufffd[2J now\n12\tTask 12');
});

test.each([
  ["--label ''", ['area:api', '\\$\\(touch\\ hacked\\)']],
  ['--epic =', ['CHECKOUT']],
  ['--state = idle --label = area : a', ['api']],
])('bash completes the words `ls %s` through the script, and quotes what it inserts', async (words, expected) => {
  const project = shop();
  const script = path.join(project.folder, 'completion.bash');
  writeFile(script, await project.text('completion', 'bash'));
  const session = `agboard() { "$NODE" "$COMMAND" "$@"; }; source "${script}"
    COMP_WORDS=(agboard ls ${words}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _agboard; printf '%s\\n' "\${COMPREPLY[@]}"`;
  const { stdout } = await execa('bash', ['-c', session], {
    cwd: project.folder,
    env: { NODE: process.execPath, COMMAND },
  });
  expect(stdout.split('\n')).toEqual(expected);
});

test('an unknown shell is refused', async () => {
  expect(await emptyProject().error('completion', 'tcsh')).toMatchObject({ code: 'invalid_value', exitCode: 2 });
});
