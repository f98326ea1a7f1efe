import { COMMANDS } from '../commands/table/index.ts';
import { type BoardError, EXIT_CODES, toBoardError } from '../model/errors.ts';
import { safeJson, safeText } from '../text/escape.ts';
import { Call } from './call.ts';
import type { Command, Reply } from './command.ts';
import { print } from './output.ts';
import { findCommand, parseCommandLine } from './parse.ts';

const BARE = { flags: { version: { help: 'Print the version' } } };

const familyOf = (words: string): Command[] => COMMANDS.filter(({ name }) => `${name} `.startsWith(`${words} `));

async function helpFor(commands: Command[]): Promise<Reply> {
  if (commands.length === 0) return (await import('./about.ts')).about('help');
  const { commandHelp } = await import('./help.ts');
  const help = commands.map(commandHelp).join('\n\n\n');
  return { json: { help }, text: () => help };
}

async function runBare(argv: string[], words: string[]): Promise<Reply> {
  const topic = words[0] === 'help' ? words.slice(1) : words;
  if (words[0] === 'help' || argv.includes('--help') || argv.includes('-h')) {
    const commands = familyOf(topic.join(' '));
    if (commands.length > 0 || topic.length === 0) return helpFor(commands);
    throw (await import('./misuse.ts')).unknownCommandError(topic);
  }
  const parsed = parseCommandLine(
    BARE,
    argv.map((arg) => (/^-v$/i.test(arg) ? '--version' : arg)),
  );
  if ('kind' in parsed) {
    const { misuseError, unknownCommandError } = await import('./misuse.ts');
    const isCommandWrong = parsed.kind === 'extra-argument' || (words.length > 0 && argv[0] === words[0]);
    throw isCommandWrong ? unknownCommandError(words) : misuseError(undefined, parsed);
  }
  if (parsed.flags.has('version')) return (await import('./about.ts')).about('version');
  return (await import('../commands/board.ts')).run(new Call(parsed, COMMANDS));
}

async function run(argv: string[]): Promise<Reply> {
  const { command, words, rest } = findCommand(COMMANDS, argv);
  if (!command) return runBare(argv, words);
  const parsed = parseCommandLine(command, rest);
  if (!('kind' in parsed)) {
    if (parsed.flags.has('help')) return helpFor(familyOf(command.name));
    return (await command.load()).run(new Call(parsed, COMMANDS));
  }
  const error = (await import('./misuse.ts')).misuseError(command, parsed);
  const { onUsageError } = await command.load();
  if (onUsageError) return onUsageError(error, rest);
  throw error;
}

/** Read from the raw words, so that it holds for a command line that can't be parsed. A question is always JSON. */
function wantsJson(argv: string[]): boolean {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv;
  return flags.some((arg) => /^--(json$|request-json(-file)?(=|$))/.test(arg));
}

function formatError({ code, message, reason }: BoardError, isJson: boolean): string {
  return isJson ? safeJson({ error: { code, message, reason } }) : safeText(`agboard: ${message} (${code})\n${reason}`);
}

/** Runs the command line and says how to exit. */
export async function dispatch(argv: string[]): Promise<Pick<Reply, 'exitCode' | 'exitsAtOnce'>> {
  const isJson = wantsJson(argv);
  try {
    const { json, text, ...ending } = await run(argv);
    if (json !== undefined && (isJson || !text)) print(safeJson(json, process.stdout.isTTY ? 2 : undefined));
    else if (text) print(await text());
    return ending;
  } catch (thrown) {
    const error = toBoardError(thrown);
    print(formatError(error, isJson), process.stderr);
    return { exitCode: EXIT_CODES[error.code] };
  }
}
