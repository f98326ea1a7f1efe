// `agboard` with no command: the board, --help and --version.
import meow from 'meow';
import { bin, version } from '../../package.json';
import { Call } from './call.ts';
import type { Catalog, Reply } from './command.ts';
import { allFlags, type Misuse, parseCommandLine } from './parse.ts';

const SYNTAX = { flags: { version: { help: 'Print the version' } } };

/** Multiple, because meow throws at a flag that is given twice, even with the same value. */
const TEXT = { type: 'string', isMultiple: true } as const;

const FLAGS = {
  help: { type: 'boolean', shortFlag: 'h' },
  all: { type: 'boolean' },
  version: { type: 'boolean', shortFlag: 'v', aliases: ['V'] as string[] },
  json: { type: 'boolean' },
  board: TEXT,
  project: TEXT,
  actor: TEXT,
  as: TEXT,
} as const;

export async function runWithoutCommand(catalog: Catalog, argv: string[]): Promise<Reply | Misuse> {
  const { input, flags } = meow({
    importMeta: { url: import.meta.url } as ImportMeta,
    pkg: { bin, version },
    argv,
    flags: FLAGS,
    // meow would print and exit by itself, and so ignore --json.
    autoHelp: false,
    autoVersion: false,
  });
  if (flags.help || input[0] === 'help') {
    const { overview, everyCommand, helpReply } = await import('./help.ts');
    return helpReply(await (flags.all ? everyCommand : overview)(catalog));
  }
  // A mistake gets the same advice, JSON and exit code as in any command.
  const checked = parseCommandLine(
    SYNTAX,
    argv.map((arg) => (/^-v$/i.test(arg) ? '--version' : arg)),
  );
  if ('kind' in checked) return checked;
  if (flags.version) return { json: { version }, text: () => version };

  const { json, board = [], project = [], actor = [], as = [] } = flags;
  const values = Object.entries({ board, project, actor, as, json: json ? [''] : [] });
  const given = new Map(values.filter(([, each]) => each.length > 0));
  // meow takes a value that starts with a dash for a flag. Going on without it would open the nearest board instead.
  const lost = [...checked.flags.keys()].find((name) => !given.has(name));
  if (lost) return { kind: 'needs-value', flag: lost };
  return catalog.withoutCommand(new Call({ args: [], flags: given, afterDashes: 0, known: allFlags(undefined) }));
}
