import type { Board } from '../../model/board.ts';
import { filterTasks, readBoard } from '../../operations/lists.ts';
import { locateBoard } from '../../operations/locate.ts';
import type { Call } from '../shell/call.ts';
import type { Command } from '../shell/command.ts';
import { allFlags, argumentNames, findCommand } from '../shell/parse.ts';

export type Candidate = { value: string; help: string };

const plain = (values: readonly string[]): Candidate[] => values.map((value) => ({ value, help: '' }));

function commandWords(commands: Command[], typed: string[]): Candidate[] {
  const prefix = typed.map((word) => `${word} `).join('');
  const summaries = new Map<string, string[]>();
  for (const { name, summary } of commands.filter((command) => command.name.startsWith(prefix))) {
    const [word = '', member] = name.slice(prefix.length).split(' ');
    summaries.set(word, [...(summaries.get(word) ?? []), member ?? summary]);
  }
  return [...summaries].map(([value, help]) => ({ value, help: help.join(', ') }));
}

/** `kind` is what help calls the value, such as ID or `todo|doing|done`. */
async function valuesOf(kind: string, command: Command | undefined, board: () => Promise<Board>): Promise<Candidate[]> {
  if (kind.includes('|')) return plain(kind.split('|'));
  if (kind === 'ID') {
    return filterTasks(await board(), { archived: command?.name === 'restore' }).map(({ id, title }) => ({
      value: String(id),
      help: title,
    }));
  }
  if (kind === 'EPIC') return [...(await board()).epics.values()].map(({ id, name }) => ({ value: id, help: name }));
  if (kind === 'LABEL') return plain([...new Set([...(await board()).tasks.values()].flatMap((task) => task.labels))]);
  return [];
}

function allCandidates({ cwd, commands }: Call, before: string[], current: string): Candidate[] | Promise<Candidate[]> {
  const { command, words, rest } = findCommand(commands, before);
  const flags = allFlags(command);
  const flagValue = (name: string): string | undefined =>
    before.includes(name) ? before[before.indexOf(name) + 1] : undefined;
  const board = async (): Promise<Board> =>
    readBoard(await locateBoard(cwd, { board: flagValue('--board'), project: flagValue('--project') }));
  const flagOf = (word = '') => (word.startsWith('--') ? flags.get(word.slice(2)) : undefined);

  const open = flagOf(before.at(-1));
  if (open?.value) return valuesOf(open.choices?.join('|') ?? open.value, undefined, board);
  if (current.startsWith('-')) return [...flags].map(([name, { help }]) => ({ value: `--${name}`, help }));
  if (!command) return commandWords(commands, words);

  const position = rest.filter((word, index) => !flagOf(word) && !flagOf(rest[index - 1])?.value).length;
  const names = argumentNames(command.args ?? '');
  const name = names[position] ?? names.find((each) => each.includes('…')) ?? '';
  return valuesOf(name.replace(/[[\]…]/g, ''), command, board);
}

/** For the last of the words, which may be empty. Outside a board there are simply no IDs. */
export async function candidatesFor(call: Call, words: string[]): Promise<Candidate[]> {
  const current = words.at(-1) ?? '';
  try {
    return (await allCandidates(call, words.slice(0, -1), current)).filter(({ value }) => value.startsWith(current));
  } catch {
    return [];
  }
}
