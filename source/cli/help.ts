import { description } from '../../package.json';
import { type Catalog, entriesOf, type Group, loadAll } from './catalog.ts';
import type { Entry, NamedCommand } from './command.ts';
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

function definitions(
  rows: Array<[string, string]>,
  termWidth = Math.min(26, Math.max(...rows.map(([term]) => term.length))),
): string {
  const margin = `\n${' '.repeat(termWidth + 4)}`;
  return rows
    .map(
      ([term, text]) =>
        `  ${term.length > termWidth ? term + margin : term.padEnd(termWidth + 2)}${wrap(text, WIDTH - termWidth - 4).join(margin)}`,
    )
    .join('\n');
}

function flagList(flags: Flags): string {
  return definitions(Object.entries(flags).map(([name, flag]) => [flagUsage(name, flag), flagHelp(name, flag)]));
}

export function commandHelp(command: NamedCommand): string {
  const { summary, details, flags, examples, output } = command;
  return [
    `Usage: ${usageOf(command)}`,
    wrap(`${summary}. ${details ?? ''}`, WIDTH).join('\n'),
    flags && `Flags\n${flagList(flags)}`,
    `${examples.length > 1 ? 'Examples' : 'Example'}\n${examples.map((example) => `  ${example}`).join('\n')}`,
    wrap(`With --json: ${output}`, WIDTH).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function listing(title: string, entries: Entry[]): Promise<string> {
  const rows = (await loadAll(entries)).map(({ name, summary }): [string, string] => [name, summary]);
  return `${title}\n${definitions(rows, 15)}`;
}

export async function overview({ groups, everyday }: Catalog): Promise<string> {
  const first = everyday.flatMap((wanted) => entriesOf(groups).filter(({ name }) => name === wanted));
  const restOf = (group: Group): Entry[] => entriesOf([group]).filter(({ name }) => !everyday.includes(name));
  return [
    wrap(description, WIDTH).join('\n'),
    `Usage\n${definitions([
      ['agboard', 'Open the interactive board'],
      ['agboard COMMAND [flags]', 'Run a command; add --help for its page'],
      ['agboard --version', 'Print the version'],
    ])}`,
    await listing('Every day', first),
    ...(await Promise.all(groups.map((group) => listing(group.title, restOf(group))))),
    `Flags for every command\n${flagList(GLOBAL_FLAGS)}`,
    'Example\n  agboard init\n  agboard add "Validate coupon codes" --ac "An expired code is refused"',
  ].join('\n\n');
}
