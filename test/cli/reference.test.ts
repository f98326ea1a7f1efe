import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { GLOBAL_FLAGS } from '../../source/cli/flags.ts';
import { flagHelp, flagUsage } from '../../source/cli/help.ts';
import { COMMANDS, GROUPS } from '../helpers/catalog.ts';
import { REPOSITORY } from '../helpers/project.ts';

const cell = (text) => text.replaceAll('|', '\\|');
const prose = (text) =>
  text.replace(/`[^`]*`|(?<![\w-])--[a-z][a-z-]*|\{(?:[^{}]|\{[^{}]*\})*\}/g, (code) =>
    code.startsWith('`') ? code : `\`${code}\``,
  );

function flagTable(flags, title = 'Flag') {
  const rows = Object.entries(flags).map(
    ([name, flag]) => `| \`${cell(flagUsage(name, flag))}\` | ${cell(prose(flagHelp(name, flag)))} |`,
  );
  return [`| ${title} | Meaning |`, '| --- | --- |', ...rows].join('\n');
}

function flagTables(flags = {}) {
  const entries = Object.entries(flags);
  return [...new Set(entries.map(([, { group }]) => group))].map((group) =>
    flagTable(Object.fromEntries(entries.filter(([, flag]) => flag.group === group)), group && prose(group)),
  );
}

function section({ name, args, summary, details, flags, examples, output }) {
  return [
    `### \`${[name, args].filter(Boolean).join(' ')}\``,
    prose([`${summary}.`, details, `JSON: ${output}.`].filter(Boolean).join(' ')),
    ...flagTables(flags),
    `\`\`\`sh\n${examples.join('\n')}\n\`\`\``,
  ];
}

test('the reference page matches the command table', async () => {
  const page = [
    '# Commands',
    '<!-- Made from source/commands/ by `npx vitest run -u`. -->',
    '`agboard` alone opens the [interactive board](board.md), or without a terminal prints the board as text. Every command has `--help`. [JSON](json.md) describes the shapes, the errors and the exit codes.',
    'These flags work with every command, before or after its name:',
    flagTable(GLOBAL_FLAGS),
    ...GROUPS.flatMap(({ title, commands }) => [`## ${title}`, ...commands.flatMap(section)]),
  ];
  await expect(`${page.filter(Boolean).join('\n\n')}\n`).toMatchFileSnapshot(path.join(REPOSITORY, 'docs/commands.md'));
});

test('every command that a message, a prompt or the manual names is a real one', () => {
  const files = ['source', 'docs', 'examples'].flatMap((folder) =>
    fs.readdirSync(path.join(REPOSITORY, folder), { recursive: true }).map((file) => path.join(folder, file)),
  );
  const known = new Set(['help', ...COMMANDS.map(({ name }) => name.split(' ')[0])]);
  const unknown = [...files.filter((file) => /\.(tsx?|md)$/.test(file)), 'README.md'].flatMap((file) =>
    [...fs.readFileSync(path.join(REPOSITORY, file), 'utf8').matchAll(/`agboard (?!does not)([a-z][a-z-]*)/g)]
      .filter(([, name]) => !known.has(name))
      .map(([, name]) => `${file}: ${name}`),
  );
  expect(unknown).toEqual([]);
});
