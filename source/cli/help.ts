import { description } from '../../package.json';
import { type Catalog, type Entry, entriesOf, loadAll, type NamedCommand, type Reply } from './command.ts';
import { type Flag, type Flags, GLOBAL_FLAGS } from './flags.ts';

const WIDTH = 78;

export function usageOf({ name, args, flags }: NamedCommand): string {
  return ['agboard', name, args, flags && '[flags]'].filter(Boolean).join(' ');
}

export function flagUsage(name: string, { value, choices, isNegatable }: Flag): string {
  return [`--${isNegatable ? '[no-]' : ''}${name}`, choices?.join('|') ?? value].filter(Boolean).join(' ');
}

export function flagHelp(name: string, { help, isRepeatable, isLongText }: Flag): string {
  return `${help}${isRepeatable ? ' (repeatable)' : ''}${isLongText ? ` (- for stdin, or --${name}-file FILE)` : ''}`;
}

function wrap(text: string, width: number): string[] {
  return (text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? []).map((line) => line.trimEnd());
}

const termWidthOf = (rows: Array<[string, string]>): number =>
  Math.min(26, Math.max(...rows.map(([term]) => term.length)));

function definitions(rows: Array<[string, string]>, termWidth = termWidthOf(rows)): string {
  const margin = `\n${' '.repeat(termWidth + 4)}`;
  return rows
    .map(
      ([term, text]) =>
        `  ${term.length > termWidth ? term + margin : term.padEnd(termWidth + 2)}${wrap(text, WIDTH - termWidth - 4).join(margin)}`,
    )
    .join('\n');
}

/** A list for each group. Flags without one go under `title`. */
function flagLists(flags: Flags, title: string): string {
  const groups = new Map<string, Array<[string, string]>>();
  for (const [name, flag] of Object.entries(flags)) {
    const group = flag.group ?? title;
    groups.set(group, [...(groups.get(group) ?? []), [flagUsage(name, flag), flagHelp(name, flag)]]);
  }
  const termWidth = termWidthOf([...groups.values()].flat());
  return [...groups].map(([group, rows]) => `${group}\n${definitions(rows, termWidth)}`).join('\n\n');
}

export function commandHelp(command: NamedCommand): string {
  const { summary, details, flags, examples, output } = command;
  return [
    `Usage: ${usageOf(command)}`,
    wrap(`${summary}. ${details ?? ''}`, WIDTH).join('\n'),
    flags && flagLists(flags, 'Flags'),
    `${examples.length > 1 ? 'Examples' : 'Example'}\n${examples.map((example) => `  ${example}`).join('\n')}`,
    wrap(`With --json: ${output}`, WIDTH).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const helpReply = (help: string): Reply => ({ json: { help }, text: () => help });

async function listing(title: string, entries: Entry[]): Promise<string> {
  const rows = (await loadAll(entries)).map(({ name, summary }): [string, string] => [name, summary]);
  return `${title}\n${definitions(rows)}`;
}

/** One screen, for a newcomer. */
export async function overview({ groups, everyday }: Catalog): Promise<string> {
  const named = (wanted: string): Entry[] => entriesOf(groups).filter(({ name }) => name === wanted);
  return [
    wrap(description, WIDTH).join('\n'),
    `Usage\n${definitions([
      ['agboard', 'Open the interactive board'],
      ['agboard COMMAND [flags]', 'Run a command; add --help for its page'],
      ['agboard help --all', 'List every command, and the flags that all take'],
      ['agboard --version', 'Print the version'],
    ])}`,
    ...(await Promise.all(Object.entries(everyday).map(([title, names]) => listing(title, names.flatMap(named))))),
  ].join('\n\n');
}

export async function everyCommand({ groups }: Catalog): Promise<string> {
  const listings = await Promise.all(groups.map((group) => listing(group.title, entriesOf([group]))));
  return [...listings, flagLists(GLOBAL_FLAGS, 'Flags for every command')].join('\n\n');
}
