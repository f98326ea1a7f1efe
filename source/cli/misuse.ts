import type { BoardError } from '../model/errors.ts';
import { parseTaskId } from '../model/requests/spelling.ts';
import { shorten } from '../text/length.ts';
import { usageError } from './call.ts';
import type { NamedCommand } from './command.ts';
import { usageOf } from './help.ts';
import { allFlags, type Misuse } from './parse.ts';
import { type Explanation, unknownCommand, unknownFlagAdvice } from './suggestions.ts';

/** The word may be the rest of an unquoted text, or a value whose flag was left out. */
function extraArgumentAdvice(value: string, { args = '', flags = {} }: Partial<NamedCommand> = {}): string | undefined {
  if (/TITLE|NAME|PATH/.test(args)) return 'Text of several words needs quotes.';
  if (args.startsWith('ID ') && args.split(/[ |]/).includes(value.toLowerCase()))
    return 'Where a command takes several IDs, they are one argument, as in 3,4.';
  const entries = Object.entries(flags);
  const [chosen] = entries.find(([, { choices }]) => choices?.includes(value.toLowerCase())) ?? [];
  if (chosen) return `Did you mean --${chosen} ${value}?`;
  if (flags.task && parseTaskId(value)) return `Did you mean --task ${parseTaskId(value)}?`;
  const valued = entries.filter(([, flag]) => flag.value).map(([name]) => `--${name}`);
  if (valued.length === 0) return undefined;
  return `Put it after ${valued.length === 1 ? valued[0] : 'its flag'}, in quotes if it has several words.`;
}

/** An unknown flag may be text, or be meant for the agent that the command starts. */
function afterDashesAdvice({ args = '' }: Partial<NamedCommand> = {}): string {
  if (args.includes('COMMAND')) return " The agent's own flags go after --.";
  return /TITLE|TEXT/.test(args) ? ' Text that looks like a flag goes last, after --.' : '';
}

function describe(misuse: Misuse, command: NamedCommand | undefined): Explanation {
  switch (misuse.kind) {
    case 'unknown-flag':
      return [
        `There is no flag ${shorten(misuse.flag, 40)}.`,
        unknownFlagAdvice(misuse.flag, misuse.known, command) + afterDashesAdvice(command),
      ];
    case 'needs-value':
      return [
        `--${misuse.flag} needs a value.`,
        `Write one that starts with -- or # as --${misuse.flag}=VALUE, without a space.`,
      ];
    case 'takes-no-value':
      return [
        `--${misuse.flag} takes no value.`,
        allFlags(command).get(misuse.flag)?.isNegatable ? `Its opposite is --no-${misuse.flag}.` : undefined,
      ];
    case 'empty':
      return [`--${misuse.flag} is empty.`, 'Name a board, or leave the flag out to use the nearest one.'];
    case 'repeated':
      return [`--${misuse.flag} is given twice.`, 'Keep one.'];
    case 'unknown-actor':
      return [`"${shorten(misuse.value, 40)}" is not a valid actor.`, 'Use human or ai.'];
    case 'missing-argument':
      // An unquoted #12 never arrives: the shell takes it for a comment.
      if (misuse.name === 'ID') return ['The task ID is missing.', "Write it as 12, or in quotes as '#12'."];
      return [`${misuse.name.includes('|') ? `One of ${misuse.name.replaceAll('|', ', ')}` : misuse.name} is missing.`];
    case 'extra-argument':
      return [`"${shorten(misuse.value, 40)}" is one argument too many.`, extraArgumentAdvice(misuse.value, command)];
  }
}

export function misuseError(command: NamedCommand | undefined, misuse: Misuse): BoardError {
  const [message, advice] = describe(misuse, command);
  const usage = command
    ? [`Usage:   ${usageOf(command)}`, `Example: ${command.examples[0]}`]
    : ['See `agboard --help`.'];
  return usageError(message, [advice, ...usage].filter(Boolean).join('\n'));
}

export function unknownCommandError(words: string[], commands: NamedCommand[]): BoardError {
  const [message, advice = ''] = unknownCommand(words, commands);
  return usageError(message, advice);
}
