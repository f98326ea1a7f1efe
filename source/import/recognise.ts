// Which format a file or folder holds.
import fs from 'node:fs';
import { BoardError } from '../model/errors.ts';
import { FORMATS } from './formats/index.ts';
import type { NamedFormat } from './source.ts';
import { notUnderstood } from './warnings.ts';

type Match = { format: NamedFormat; found: [string, ...string[]] };

/** All that are read from files, or only the one that was chosen. */
export async function loadFormats(chosen?: string): Promise<NamedFormat[]> {
  const entries = Object.entries(FORMATS).filter(([tool]) => (chosen ?? tool) === tool);
  if (entries.length === 0) {
    const reason = `Use one of ${Object.keys(FORMATS).join(', ')}.`;
    throw new BoardError('invalid_argument', `"${chosen}" is no format that can be imported.`, reason);
  }
  const formats = await Promise.all(entries.map(async ([tool, load]) => ({ ...(await load()).format, tool })));
  return formats.filter((format) => 'find' in format);
}

/** A file that several formats could read goes to the first of them in the list. */
export function matchesAt(start: string, formats: NamedFormat[], isChosen: boolean): Match[] {
  const taken = new Set<string>();
  return formats.flatMap((format): Match[] => {
    const [first, ...others] = format.find(start, isChosen).filter((file) => !taken.has(file));
    if (first === undefined) return [];
    if (format.isPlan) for (const file of [first, ...others]) taken.add(file);
    return [{ format, found: [first, ...others] }];
  });
}

const withArticle = (name: string): string => `${/^[AEIOU]/.test(name) ? 'an' : 'a'} ${name}`;

export async function recognise(path: string, chosen: string | undefined): Promise<Match> {
  const formats = await loadFormats(chosen);
  const expected = `Give ${formats.map((format) => format.expects).join(', or ')}.`;
  if (!fs.existsSync(path)) throw new BoardError('invalid_argument', `There is nothing at ${path}.`, expected);
  // The user chose PATH, so it alone may be a link.
  const stats = fs.statSync(path);
  if (!stats.isFile() && !stats.isDirectory()) {
    throw new BoardError('invalid_argument', `${path} is no regular file or folder.`, expected);
  }
  const ofKind = (isPlan: boolean): NamedFormat[] => formats.filter((format) => Boolean(format.isPlan) === isPlan);
  const matchesOf = (isPlan: boolean): Match[] =>
    matchesAt(fs.realpathSync(path), ofKind(isPlan), chosen !== undefined);
  // In a folder that has both another tool's board and written plans, the board is what gets imported.
  const boards = matchesOf(false);
  const [match, rival] = boards.length > 0 ? boards : matchesOf(true);
  if (!match) {
    const looked = formats.flatMap(({ tasksAre, name }) => (tasksAre ? `${name}: ${tasksAre}` : []));
    const message = `${path} holds no board to import, and no plan.`;
    if (!stats.isFile()) throw new BoardError('invalid_argument', message, expected);
    if (stats.size === 0) throw new BoardError('invalid_argument', message, 'The file is empty.');
    throw notUnderstood('invalid_argument', message, `It looked for these tasks. ${looked.join('. ')}.`);
  }
  if (!rival) return match;
  const kind = match.format.isPlan ? 'plan' : 'board';
  const message = `${path} holds both ${withArticle(match.format.name)} and ${withArticle(rival.format.name)} ${kind}.`;
  throw new BoardError('invalid_argument', message, `Choose with --from ${match.format.tool} or ${rival.format.tool}.`);
}
