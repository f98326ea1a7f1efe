import { expect, test } from 'vitest';
import { misuseError, unknownCommandError } from '../../source/cli/misuse.ts';
import { findCommand, parseCommandLine } from '../../source/cli/parse.ts';
import { COMMANDS } from '../helpers/catalog.ts';

function parse(argv) {
  const { command, rest } = findCommand(COMMANDS, argv);
  return { command, parsed: parseCommandLine(command, rest) };
}

test.each([
  ['add A --depends_on 1', 'Did you mean --depends-on?'],
  ['add --dry_run', 'Text that looks like a flag goes last, after --.'],
  ['add --x', 'There is no flag --x.'],
  ['add --title A', 'Give TITLE without a flag.'],
  ['show --task 1', 'Give ID without a flag.'],
  ['answer 1 --choice keep', 'Give CHOICE without a flag.'],
  ['history add 1 -m Done', 'Did you mean --reason?'],
  ['history add 1 --text Done', 'Did you mean --reason?'],
  ['epic add API --desc Plan', 'Did you mean --document?'],
  ['edit 1 --status done', '`agboard mv`'],
  ['edit 1 --ac Works', '`agboard ac add`'],
  ['edit 1 --draft=false', '--no-draft'],
  ['edit 1 --title --epic=API', '--title needs a value.'],
  ['mv 1 done --quickly', 'Its flags are --reason, --reason-file.'],
  ['prompt 1', 'Did you mean --task 1?'],
  ['add A --board=', '--board is empty.'],
  ['add A --project=', '--project is empty.'],
])('`%s` is told: %s', (line, advice) => {
  const { command, parsed } = parse(line.split(' '));
  const { message, reason } = misuseError(command, parsed);
  expect(`${message} ${reason}`).toContain(advice);
});

test('a sentence that starts with a flag is a value', () => {
  const { parsed } = parse(['edit', '1', '--title', '--epic=API is ignored']);
  expect(parsed.flags.get('title')).toEqual(['--epic=API is ignored']);
});

test.each(['nope', 'ac ls', 'history show'])('no command is guessed for `%s`', (line) => {
  expect(unknownCommandError(line.split(' '), COMMANDS).reason).not.toContain('Did you mean');
});
