import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENT_COMMANDS, isBoardCommand } from '../../source/clients/grants/board-commands.ts';
import { mayEdit, mayRead } from '../../source/clients/grants/paths.ts';
import { plainWords } from '../../source/clients/grants/shell-words.ts';
import { GUARDED_PATHS } from '../../source/clients/index.ts';
import { CATALOG } from '../../source/commands/catalog.ts';
import { REPOSITORY, scratchFolder } from '../helpers/project.ts';

test.each([
  'agboard ac check 1 AC-1',
  'agboard --help',
  'agboard epic add --help',
  'agboard doctor',
  'agboard diff 2',
  'agboard ac check "$AGBOARD_TASK" AC-1 --json 2>&1',
  'agboard history add 1 --reason "Done! It costs \\$5; see \\"a | b\\" (注文)\nand more"',
  `agboard state 1 pending --no-wait \\\n  --request-json '{"question":"Run \`x\` && $(y)?"}'`,
])('an agent may run %j unasked', (command) => {
  expect(isBoardCommand(command, 1)).toBe(true);
});

test.each([
  ...['run -- touch x', 'allow 1', 'trust --yes', 'land 1', 'answer 1', 'project set check x', 'setup', 'ac', ''].map(
    (words) => `agboard ${words}`,
  ),
  ...[
    '; x',
    ' && x',
    ' | x',
    ' & x',
    '\nx',
    '\rx',
    ' > x',
    ' < x',
    ' $(x)',
    ' `x`',
    ' "$(x)"',
    ' "`x`"',
    ' $X',
    ' *',
    ' "a',
    ' "!!"',
  ].map((tail) => `agboard show 1${tail}`),
  'agboard ac add 1 Works --check "touch x"',
  'agboard ac add 1 Works --ch"eck"=x',
  'agboard add Title --board /elsewhere',
  'agboard --json run show',
  'agboard check 2',
  'agboard ac check 2 AC-1',
  'agboard run -- --help',
  'agboard land --version',
  './agboard show 1',
  'PATH=. agboard show 1',
])('%j needs the person', (command) => {
  expect(isBoardCommand(command, 1)).toBe(false);
});

test('every command that is granted exists', () => {
  const names = CATALOG.groups.flatMap(({ commands }) => Object.keys(commands));
  expect(names).toEqual(expect.arrayContaining(AGENT_COMMANDS));
});

test('whatever is taken for plain words, a shell reads as the same words', () => {
  const piece = fc.constantFrom('a', 'a', ' ', '"', '"', "'", "'", '\\', '$', '`', ';', '\n', '#', '!', '=', '*', '(');
  const tails = fc.sample(fc.string({ unit: piece, maxLength: 7 }), { seed: 1, numRuns: 10_000 });
  const accepted = [...new Set(tails)].map((tail) => `a${tail}a`).filter((text) => plainWords(text));
  expect(accepted.length).toBeGreaterThan(50);
  const script = accepted.map((text) => `printf '<%s>' ${text}; printf '|'`).join('\n');
  const printed = execFileSync('sh', ['-c', script], { cwd: scratchFolder(), encoding: 'utf8' });
  expect(printed.split('|').slice(0, -1)).toEqual(accepted.map((text) => `<${plainWords(text).join('><')}>`));
});

test('an agent edits only its worktree, without its settings, and reads the board too', () => {
  const [worktree, board, elsewhere] = [scratchFolder(), scratchFolder(), scratchFolder()];
  const assignment = {
    access: 'write',
    folder: path.join(worktree, 'app'),
    worktree,
    writableFolders: [board],
    guardedPaths: GUARDED_PATHS,
  };
  fs.mkdirSync(assignment.folder);
  fs.symlinkSync(elsewhere, path.join(worktree, 'out'));
  fs.symlinkSync(path.join(elsewhere, 'new'), path.join(worktree, 'dangling'));
  const rights = (file) => [mayRead(assignment, [file]), mayEdit(assignment, [file])];
  for (const file of ['new/a.js', `${worktree}/.gitignore`]) expect(rights(file), file).toEqual([true, true]);
  for (const file of [`${board}/tasks/1/TASK.md`, `${worktree}/.git`, '.Claude/settings.json', '.github/hooks/a.json'])
    expect(rights(file), file).toEqual([true, false]);
  for (const file of [`${worktree}/out/a`, `${worktree}/dangling`, `${worktree}/out/../a`, `${worktree}2/a`, '~/a'])
    expect(rights(file), file).toEqual([false, false]);
  expect(mayEdit(assignment, [])).toBe(false);
});

test('the manual lists the commands that are granted', () => {
  const manual = fs.readFileSync(path.join(REPOSITORY, 'docs/agents.md'), 'utf8');
  expect(manual).toContain(`\n${AGENT_COMMANDS.map((name) => `\`${name}\``).join(', ')}\n`);
});
