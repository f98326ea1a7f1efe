import { type BoardError, EXIT_CODES, toBoardError } from '../model/errors.ts';
import { safeJson, safeText } from '../text/escape.ts';
import { Call } from './call.ts';
import { type Catalog, type Entry, entriesOf, loadAll, type Reply } from './command.ts';
import { isOnTerminal, print, printError } from './output.ts';
import { findCommand, parseCommandLine } from './parse.ts';

async function unknownCommand(words: string[], entries: Entry[]): Promise<BoardError> {
  return (await import('./misuse.ts')).unknownCommandError(words, await loadAll(entries));
}

/** The page of one command, or those of a family such as `epic`. */
async function helpPages(words: string[], entries: Entry[]): Promise<Reply> {
  const family = entries.filter(({ name }) => `${name} `.startsWith(`${words.join(' ')} `));
  if (family.length === 0) throw await unknownCommand(words, entries);
  const { commandHelp, helpReply } = await import('./help.ts');
  return helpReply((await loadAll(family)).map(commandHelp).join('\n\n\n'));
}

async function runOtherWords(catalog: Catalog, argv: string[], words: string[]): Promise<Reply> {
  const entries = entriesOf(catalog.groups);
  const topic = words[0] === 'help' ? words.slice(1) : words;
  const isHelp = words[0] === 'help' || argv.includes('--help') || argv.includes('-h');
  if (isHelp && topic.length > 0) return helpPages(topic, entries);
  if (topic.length > 0 && argv[0] === words[0]) throw await unknownCommand(words, entries);
  const outcome = await (await import('./without-command.ts')).runWithoutCommand(catalog, argv);
  if (!('kind' in outcome)) return outcome;
  if (outcome.kind === 'extra-argument') throw await unknownCommand(words, entries);
  throw (await import('./misuse.ts')).misuseError(undefined, outcome);
}

async function run(catalog: Catalog, argv: string[]): Promise<Reply> {
  const entries = entriesOf(catalog.groups);
  const { command: entry, words, rest } = findCommand(entries, argv);
  if (!entry) return runOtherWords(catalog, argv, words);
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
