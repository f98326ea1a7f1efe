import { BoardError } from '../../model/errors.ts';
import { nearest } from '../../model/nearest.ts';
import { shorten } from '../../model/text.ts';
import { COMMANDS } from '../table/index.ts';
import type { Command } from './command.ts';
import { usageOf } from './help.ts';
import type { Misuse } from './parse.ts';

/** What people type who come from other tools. */
const HABITS = new Map(
  Object.entries({
    list: 'ls',
    create: 'add',
    new: 'add',
    move: 'mv',
    done: 'mv',
    close: 'mv',
    delete: 'rm',
    remove: 'rm',
    view: 'show',
    update: 'edit',
    status: 'progress',
    ready: 'ls --ready',
    next: 'claim',
    comment: 'history add',
    note: 'history add',
    ask: 'state',
    reply: 'answer',
    version: '--version',
    find: 'search',
    unarchive: 'restore',
    reopen: 'send-back',
  }),
);
const FLAG_HABITS = new Map(
  Object.entries({
    description: 'desc',
    body: 'desc',
    message: 'reason',
    lane: 'column',
    status: 'column',
    tag: 'label',
    force: 'yes',
  }),
);

export function unknownCommand([first = '', second]: string[]): BoardError {
  const members = COMMANDS.flatMap(({ name }) => (name.startsWith(`${first} `) ? name.slice(first.length + 1) : []));
  if (members.length > 0) {
    const all = `Use one of: ${members.map((member) => `${first} ${member}`).join(', ')}.`;
    if (second === undefined)
      return new BoardError('invalid_argument', `\`agboard ${first}\` needs a second word.`, all);
    if (/^#?\d+$/.test(second) && first !== 'epic') {
      const reason = `${all} \`agboard show ${shorten(second.replace('#', ''), 40)}\` prints the whole task.`;
      return new BoardError('invalid_argument', `\`agboard ${first}\` needs a second word before the ID.`, reason);
    }
    const habit = members.find((member) => member === HABITS.get(second));
    const reason = `Did you mean \`agboard ${first} ${habit ?? nearest(second, members)}\`? ${all}`;
    return new BoardError('invalid_argument', `There is no command "${first} ${shorten(second, 40)}".`, reason);
  }
  const names = COMMANDS.map(({ name }) => name.split(' ')[0] ?? name);
  // Other tools say `task list` where this one says `ls`.
  const typed = /^tasks?$/.test(first) ? (second ?? 'list') : first;
  const meant = HABITS.get(typed) ?? nearest(typed, names);
  const reason = `Did you mean \`agboard ${meant}\`? \`agboard --help\` lists them all.`;
  return new BoardError('invalid_argument', `There is no command "${shorten(first, 40)}".`, reason);
}

/** The word may be the rest of an unquoted text, or a value whose flag was left out. */
function extraArgumentAdvice(value: string, { args = '', flags = {} }: Partial<Command> = {}): string | undefined {
  if (/TITLE|NAME|PATH/.test(args)) return 'Text of several words needs quotes.';
  const entries = Object.entries(flags);
  const [chosen] = entries.find(([, { choices }]) => choices?.includes(value.toLowerCase())) ?? [];
  if (chosen) return `Did you mean --${chosen} ${value}?`;
  const valued = entries.filter(([, flag]) => flag.value).map(([name]) => `--${name}`);
  if (valued.length === 0) return undefined;
  return `Text goes after ${valued.length === 1 ? valued[0] : 'its flag'}, in quotes if it has several words.`;
}

function describe(misuse: Misuse, command: Command | undefined): [message: string, advice?: string] {
  switch (misuse.kind) {
    case 'unknown-flag': {
      const typed = misuse.flag.replace(/^-+/, '');
      const meant =
        misuse.known.find((flag) => flag === FLAG_HABITS.get(typed)) ??
        misuse.known.find((flag) => flag.startsWith(typed)) ??
        nearest(typed, misuse.known);
      const passOn = command?.args?.includes('COMMAND') ? " The agent's own flags go after --." : '';
      return [`There is no flag ${shorten(misuse.flag, 40)}.`, `Did you mean --${meant}?${passOn}`];
    }
    case 'needs-value':
      return [`--${misuse.flag} needs a value.`];
    case 'takes-no-value':
      return [`--${misuse.flag} takes no value.`];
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

export function misuseError(command: Command | undefined, misuse: Misuse): BoardError {
  const [message, advice] = describe(misuse, command);
  const usage = command
    ? [`Usage:   ${usageOf(command)}`, `Example: ${command.examples[0]}`]
    : ['See `agboard --help`.'];
  return new BoardError('invalid_argument', message, [advice, ...usage].filter(Boolean).join('\n'));
}
