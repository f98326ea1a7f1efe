import { loadAll } from '../../cli/catalog.ts';
import type { Entry, NamedCommand } from '../../cli/command.ts';
import type { Flag } from '../../cli/flags.ts';
import { allFlags, argumentNames, findCommand } from '../../cli/parse.ts';
import type { Board } from '../../model/board.ts';
import { PREFERENCE_KEYS, PREFERENCES } from '../../model/preferences.ts';
import type { TaskView } from '../../model/views.ts';
import { locateBoard } from '../../operations/boards/locate.ts';
import { filterTasks, readBoard } from '../../operations/reading/lists.ts';

type Candidate = { value: string; help: string };

/** The command, the arguments typed so far, and the board that the line names. */
type Context = { command?: NamedCommand; args: string[]; root: () => Promise<string> };

const plain = (values: readonly string[]): Candidate[] => values.map((value) => ({ value, help: '' }));

async function commandWords(commands: Entry[], typed: string[], current: string): Promise<Candidate[]> {
  const prefix = typed.map((word) => `${word} `).join('');
  const summaries = new Map<string, string[]>();
  for (const { name, summary } of await loadAll(commands.filter(({ name }) => name.startsWith(prefix + current)))) {
    const [word = '', member] = name.slice(prefix.length).split(' ');
    summaries.set(word, [...(summaries.get(word) ?? []), member ?? summary]);
  }
  return [...summaries].map(([value, help]) => ({ value, help: help.join(', ') }));
}

/** `kind` is what help calls the value, such as ID or `todo|doing|done`. */
async function valuesOf(kind: string, { command, args, root }: Context): Promise<Candidate[]> {
  const board = async (): Promise<Board> => readBoard(await root());
  const task = async (): Promise<TaskView> =>
    (await import('../../operations/reading/show.ts')).showTask(await root(), Number(args[0]?.replace('#', '')));
  if (kind.includes('|')) return plain(kind.split('|'));
  if (kind === 'ID') {
    return filterTasks(await board(), { archived: command?.name === 'restore' }).map(({ id, title }) => ({
      value: String(id),
      help: title,
    }));
  }
  if (kind === 'EPIC') return [...(await board()).epics.values()].map(({ id, name }) => ({ value: id, help: name }));
  if (kind === 'LABEL') return plain([...new Set([...(await board()).tasks.values()].flatMap((task) => task.labels))]);
  if (kind === 'CONDITION') return (await task()).acceptance.map(({ id, text }) => ({ value: id, help: text }));
  if (kind === 'CHOICE')
    return ((await task()).pendingRequest?.choices ?? []).map(({ id, label }) => ({ value: id, help: label }));
  if (kind === 'KEY') return PREFERENCE_KEYS.map((key) => ({ value: key, help: PREFERENCES[key].help }));
  return [];
}

async function allCandidates(commands: Entry[], before: string[], current: string): Promise<Candidate[]> {
  const { command: entry, words, rest } = findCommand(commands, before);
  const command = await entry?.load();
  const flags = allFlags(command);
  const flagValue = (name: string): string | undefined =>
    before.includes(name) ? before[before.indexOf(name) + 1] : undefined;
  const root = (): Promise<string> =>
    locateBoard(process.cwd(), { board: flagValue('--board'), project: flagValue('--project') });
  const flagOf = (word = ''): Flag | undefined => (word.startsWith('--') ? flags.get(word.slice(2)) : undefined);

  const open = flagOf(before.at(-1));
  if (open?.value) return valuesOf(open.choices?.join('|') ?? open.value, { args: [], root });
  if (current.startsWith('-')) return [...flags].map(([name, { help }]) => ({ value: `--${name}`, help }));
  const members = await commandWords(commands, words, current);
  if (!command || members.length > 0) return members;

  const args = rest.filter((word, index) => !flagOf(word) && !flagOf(rest[index - 1])?.value);
  const names = argumentNames(command.args ?? '');
  const name = names[args.length] ?? names.find((each) => each.includes('…')) ?? '';
  return valuesOf(name.replace(/[[\]…]/g, ''), { command, args, root });
}

const INLINE_VALUE = /^(--[\w-]+)=(.*)$/s;

/** For the last of the words, which may be empty. Outside a board there are simply no IDs. */
export async function candidatesFor(commands: Entry[], typed: string[]): Promise<Candidate[]> {
  const last = typed.at(-1) ?? '';
  const lead = INLINE_VALUE.test(last) ? last.slice(0, last.indexOf('=') + 1) : '';
  const words = typed.flatMap((word) => INLINE_VALUE.exec(word)?.slice(1) ?? word);
  try {
    return (await allCandidates(commands, words.slice(0, -1), words.at(-1) ?? ''))
      .map(({ value, help }) => ({ value: lead + value, help }))
      .filter(({ value }) => value.startsWith(last));
  } catch {
    return [];
  }
}
