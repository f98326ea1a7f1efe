import { type BoardError, EXIT_CODES, toBoardError } from '../model/errors.ts';
import { safeJson, safeText } from '../text/escape.ts';
import { Call } from './call.ts';
import { type Catalog, entriesOf, loadAll } from './catalog.ts';
import type { Entry, Reply } from './command.ts';
import { isOnTerminal, print, printError } from './output.ts';
import { findCommand, parseCommandLine } from './parse.ts';

const WITHOUT_COMMAND = { flags: { version: { help: 'Print the version' } } };

const helpReply = (help: string): Reply => ({ json: { help }, text: () => help });

async function unknownCommand(words: string[], entries: Entry[]): Promise<BoardError> {
  return (await import('./misuse.ts')).unknownCommandError(words, await loadAll(entries));
}

/** The page of one command, or those of a family such as `epic`. */
async function helpPages(words: string[], entries: Entry[]): Promise<Reply> {
  const family = entries.filter(({ name }) => `${name} `.startsWith(`${words.join(' ')} `));
  if (family.length === 0) throw await unknownCommand(words, entries);
  const { commandHelp } = await import('./help.ts');
  return helpReply((await loadAll(family)).map(commandHelp).join('\n\n\n'));
}

async function runWithoutCommand(catalog: Catalog, argv: string[], words: string[]): Promise<Reply> {
  const entries = entriesOf(catalog.groups);
  if (words[0] === 'help' || argv.includes('--help') || argv.includes('-h')) {
    const topic = words[0] === 'help' ? words.slice(1) : words;
    if (topic.length > 0) return helpPages(topic, entries);
    return helpReply(await (await import('./help.ts')).overview(catalog));
  }
  const parsed = parseCommandLine(
    WITHOUT_COMMAND,
    argv.map((arg) => (/^-v$/i.test(arg) ? '--version' : arg)),
  );
  if ('kind' in parsed) {
    const isCommandWrong = parsed.kind === 'extra-argument' || (words.length > 0 && argv[0] === words[0]);
    if (isCommandWrong) throw await unknownCommand(words, entries);
    throw (await import('./misuse.ts')).misuseError(undefined, parsed);
  }
  if (!parsed.flags.has('version')) return catalog.withoutCommand(new Call(parsed));
  const { version } = await import('../../package.json');
  return { json: { version }, text: () => version };
}

async function run(catalog: Catalog, argv: string[]): Promise<Reply> {
  const entries = entriesOf(catalog.groups);
  const { command: entry, words, rest } = findCommand(entries, argv);
  if (!entry) return runWithoutCommand(catalog, argv, words);
  const command = await entry.load();
  const parsed = parseCommandLine(command, rest);
  if (!('kind' in parsed)) {
    if (parsed.flags.has('help')) return helpPages([command.name], entries);
    // The line was parsed with this command's own flags, which the compiler can't follow.
    return command.run(new Call(parsed) as never, entries);
  }
  const error = (await import('./misuse.ts')).misuseError(command, parsed);
  if (command.onUsageError) return command.onUsageError(error, rest);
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
export async function dispatch(catalog: Catalog, argv: string[]): Promise<Pick<Reply, 'exitCode' | 'exitsAtOnce'>> {
  const isJson = wantsJson(argv);
  try {
    const { json, text, ...ending } = await run(catalog, argv);
    if (json !== undefined && (isJson || !text)) print(safeJson(json, isOnTerminal() ? 2 : undefined));
    else if (text) print(await text());
    return ending;
  } catch (thrown) {
    const error = toBoardError(thrown);
    printError(formatError(error, isJson));
    return { exitCode: EXIT_CODES[error.code] };
  }
}
