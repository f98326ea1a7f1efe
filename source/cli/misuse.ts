import type { BoardError } from '../model/errors.ts';
import { parseTaskId } from '../model/requests/spelling.ts';
import { shorten } from '../text/length.ts';
import { nearest } from '../text/nearest.ts';
import { usageError } from './call.ts';
import type { NamedCommand } from './command.ts';
import { usageOf } from './help.ts';
import { allFlags, type Misuse } from './parse.ts';

// What was meant by a command or a flag that doesn't exist. Agents follow a suggestion, so a wild one is not made.

type Explanation = [message: string, advice?: string | undefined];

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

/** In each row, the word that a command has as a flag is meant by all the others. */
const SYNONYMS = [
  ['desc', 'description', 'body', 'document'],
  ['reason', 'message', 'm', 'text', 'note', 'comment'],
  ['column', 'lane', 'status'],
  ['label', 'tag'],
  ['yes', 'force'],
  ['name', 'title'],
  ['task', 'id'],
  ['ac', 'acceptance'],
  ['depends-on', 'deps', 'blocked-by'],
];

/** Flags that `edit` has in other tools, with the command that does their job here. */
const NOT_EDITS = new Map(
  Object.entries({ column: 'mv', state: 'state', ac: 'ac add', reason: 'history add', priority: 'epic edit' }),
);

function misspelled(typed: string, words: string[]): string | undefined {
  return nearest(typed, words, typed.length < 4 ? 1 : Math.max(2, Math.floor(typed.length / 3)));
}

function unknownMember(family: string, commands: NamedCommand[], typed: string | undefined): Explanation {
  const members = commands.map(({ name }) => name.slice(family.length + 1));
  const all = `Use one of: ${members.map((member) => `${family} ${member}`).join(', ')}.`;
  if (typed === undefined) return [`\`agboard ${family}\` needs a second word.`, all];
  const isAboutTasks = commands.some(({ args }) => args?.startsWith('ID'));
  const id = parseTaskId(typed);
  const advice = isAboutTasks ? `${all} \`agboard show ${id ?? 'ID'}\` prints the whole task.` : all;
  if (id && isAboutTasks) return [`\`agboard ${family}\` needs a second word before the ID.`, advice];
  const meant = members.find((member) => member === HABITS.get(typed)) ?? misspelled(typed, members);
  const message = `There is no command "${family} ${shorten(typed, 40)}".`;
  return [message, meant ? `Did you mean \`agboard ${family} ${meant}\`? ${all}` : advice];
}

export function unknownCommand([first = '', second]: string[], commands: NamedCommand[]): Explanation {
  const members = commands.filter(({ name }) => name.startsWith(`${first} `));
  if (members.length > 0) return unknownMember(first, members, second);
  const names = commands.map(({ name }) => name.split(' ')[0] ?? name);
  // Other tools say `task list` where this one says `ls`.
  const typed = /^tasks?$/.test(first) ? (second ?? 'list') : first;
  const meant = HABITS.get(typed) ?? misspelled(typed, names);
  const advice = meant ? `Did you mean \`agboard ${meant}\`? ` : '';
  return [`There is no command "${shorten(first, 40)}".`, `${advice}\`agboard help --all\` lists them.`];
}

function unknownFlagAdvice(flag: string, known: string[], command: NamedCommand | undefined): string {
  const typed = flag.replace(/^-+/, '');
  const words = SYNONYMS.find((row) => row.includes(typed)) ?? [typed];
  const argument = command?.args?.match(/\b[A-Z]+\b/g)?.find((name) => words.includes(name.toLowerCase()));
  const synonym = known.find((name) => words.includes(name));
  const other = command?.name === 'edit' && NOT_EDITS.get(words[0] ?? typed);
  if (!synonym && argument) return `Give ${argument} without a flag.`;
  if (!synonym && other) return `That is done by \`agboard ${other}\`.`;
  const meant = synonym ?? known.find((name) => name.startsWith(typed)) ?? misspelled(typed, known);
  if (meant) return `Did you mean --${meant}?`;
  if (!command) return "A command's own flags go after its name.";
  const own = known.filter((name) => !allFlags(undefined).has(name)).map((name) => `--${name}`);
  return own.length > 0 ? `Its flags are ${own.join(', ')}.` : 'It has no flags of its own.';
}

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
