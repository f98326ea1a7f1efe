// Command line to command, arguments and flags. Values come back exactly as typed.
import { parseParty } from '../model/requests/spelling.ts';
import { type Flag, type Flags, GLOBAL_FLAGS } from './flags.ts';

type Token = { index: number } & (
  | { flag: string; value: string | undefined; isInline: boolean }
  | { flag?: undefined; value: string; isAfterDashes: boolean }
);

type Syntax = { args?: string; flags?: Flags };

/** `flags` holds each value that was given, and `known` what could have been. The last `afterDashes` args followed `--`. */
export type Parsed = { args: string[]; flags: Map<string, string[]>; known: Map<string, Flag>; afterDashes: number };

/** A mistake in the command line, to be explained by code that is loaded only then. */
export type Misuse =
  | { kind: 'unknown-flag'; flag: string; known: string[] }
  | { kind: 'needs-value' | 'takes-no-value' | 'empty' | 'repeated'; flag: string }
  | { kind: 'missing-argument'; name: string }
  | { kind: 'extra-argument' | 'unknown-actor'; value: string };

/** With the `--no-…` and `--…-file` forms spelled out. */
export function allFlags(command: Syntax | undefined): Map<string, Flag> {
  const flags = new Map<string, Flag>();
  for (const [name, flag] of Object.entries<Flag>({ ...command?.flags, ...GLOBAL_FLAGS })) {
    flags.set(name, flag);
    if (flag.isNegatable) flags.set(`no-${name}`, { help: `The opposite of --${name}` });
    if (flag.isLongText) flags.set(`${name}-file`, { value: 'FILE', help: `Read --${name} from a file` });
  }
  return flags;
}

/** Text such as "- item" or "-5" is no flag, and `-json` is one mistyped flag rather than four short ones. */
const FLAG_SHAPE = /^(--?[a-z][\w-]*)(?:=(.*))?$/is;

/** Not `util.parseArgs`, which reads both of those otherwise, and whose loading is 3% of the hook's time. */
function tokenize(argv: string[], flags: Map<string, Flag>): Token[] {
  const tokens: Token[] = [];
  let hasFlagsEnded = false;
  for (let index = 0; index < argv.length; index++) {
    const arg = argv[index] ?? '';
    const [, typed, inline] = (hasFlagsEnded ? null : FLAG_SHAPE.exec(arg)) ?? [];
    if (typed !== undefined) {
      const flag = typed === '-h' ? 'help' : typed.replace(/^--/, '');
      const takesNext = inline === undefined && Boolean(flags.get(flag)?.value);
      tokens.push({ index, flag, value: takesNext ? argv[++index] : inline, isInline: inline !== undefined });
    } else if (arg === '--' && !hasFlagsEnded) hasFlagsEnded = true;
    else tokens.push({ index, value: arg, isAfterDashes: hasFlagsEnded });
  }
  return tokens;
}

/** Global flags may stand anywhere, so the command's words are the first that are no flag or value. */
export function findCommand<T extends { name: string }>(
  commands: T[],
  argv: string[],
): { command: T | undefined; words: string[]; rest: string[] } {
  const positionals = tokenize(argv, allFlags(undefined)).filter((token) => token.flag === undefined);
  const words = positionals.map((token) => token.value ?? '');
  const command = commands.find(({ name }) => name === words[0] || name === `${words[0]} ${words[1]}`);
  const used = positionals.slice(0, command?.name.split(' ').length ?? 0).map((token) => token.index);
  return { command, words, rest: argv.filter((_, index) => !used.includes(index)) };
}

export function argumentNames(pattern: string): string[] {
  return pattern.match(/\[[^\]]*\]|\S+/g) ?? [];
}

function checkArguments(pattern: string, args: string[]): Misuse | undefined {
  const names = argumentNames(pattern);
  const missing = names.filter((name) => !name.startsWith('['))[args.length];
  if (missing) return { kind: 'missing-argument', name: missing.replace('…', '') };
  const extra = args[names.length];
  return extra === undefined || pattern.includes('…') ? undefined : { kind: 'extra-argument', value: extra };
}

export function parseCommandLine(command: Syntax, argv: string[]): Parsed | Misuse {
  const known = allFlags(command);
  const parsed: Parsed = { args: [], flags: new Map(), known, afterDashes: 0 };
  for (const token of tokenize(argv, known)) {
    if (token.flag === undefined) {
      parsed.args.push(token.value);
      if (token.isAfterDashes) parsed.afterDashes++;
      continue;
    }
    const { flag, value, isInline } = token;
    const definition = known.get(flag);
    const isAnotherFlag = !isInline && known.has(/^--([\w-]+)(=\S*)?$/.exec(value ?? '')?.[1] ?? '');
    if (!definition)
      return { kind: 'unknown-flag', flag: argv[token.index]?.split('=')[0] ?? flag, known: [...known.keys()] };
    if (definition.value && (value === undefined || isAnotherFlag)) return { kind: 'needs-value', flag };
    if (!definition.value && value !== undefined) return { kind: 'takes-no-value', flag };
    // A script's unset variable must not send its change to whichever board is nearest.
    if (value === '' && (flag === 'board' || flag === 'project')) return { kind: 'empty', flag };
    // Checked here, because a command that only reads never asks who acts.
    if (flag === 'actor' && value !== undefined && !parseParty(value)) return { kind: 'unknown-actor', value };
    const earlier = parsed.flags.get(flag) ?? [];
    if (definition.value && !definition.isRepeatable && earlier.some((each) => each !== value))
      return { kind: 'repeated', flag };
    parsed.flags.set(flag, [...earlier, value ?? '']);
  }
  return (!parsed.flags.has('help') && checkArguments(command.args ?? '', parsed.args)) || parsed;
}
