import fs from 'node:fs';
import path from 'node:path';
import { BOARD_FILE } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { isMissing } from './files.ts';

export const BOARD_FOLDER = '.agboard';

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Reads only the ID line, so that finding a bound board loads no YAML parser. */
export function hasProjectId(root: string, id: string): boolean {
  const file = path.join(root, BOARD_FILE);
  return (
    Boolean(statOf(file)?.isFile()) && new RegExp(`\\bid["']?\\s*:[^\\w]*${id}\\b`).test(fs.readFileSync(file, 'utf8'))
  );
}

export function formatBinding(root: string, id: string): string {
  return `board: ${root}\nid: ${id}\n`;
}

function followBinding(file: string, stats: fs.Stats): string {
  const text = stats.isFile() && stats.size < 65_536 ? fs.readFileSync(file, 'utf8') : '';
  const target = /^\ufeff?board: *(.+)$/m.exec(text)?.[1]?.trim();
  const id = /^\ufeff?id: *([0-9a-f]{32})\s*$/m.exec(text)?.[1];
  const root = target && path.resolve(path.dirname(file), target);
  if (root && id && hasProjectId(root, id)) return fs.realpathSync(root);
  throw new BoardError(
    'bound_project_missing',
    root && id ? `${file} points at ${root}, where that board is not to be found.` : `${file} names no board and ID.`,
    'Bind the folder again with `agboard project bind NAME`, or delete that file.',
  );
}

/** The board that `folder` itself holds or is bound to. */
export function boardIn(folder: string): string | undefined {
  const file = path.join(folder, BOARD_FOLDER);
  const stats = statOf(file);
  if (!stats) return undefined;
  return stats.isDirectory() ? fs.realpathSync(file) : followBinding(file, stats);
}

export function nearestBoard(start: string): string {
  for (let folder = path.resolve(start); ; folder = path.dirname(folder)) {
    const root = boardIn(folder);
    if (root) return root;
    if (folder === path.dirname(folder)) {
      const reason = 'Run `agboard init` to create one here, or `agboard project bind NAME` to use a known one.';
      throw new BoardError('folder_unbound', `There is no board at or above ${start}.`, reason);
    }
  }
}

/** `folder` is a board's own folder, or the project that holds it. */
export function boardAt(folder: string): string {
  const isBoard =
    path.basename(folder) === BOARD_FOLDER ? statOf(folder)?.isDirectory() : statOf(path.join(folder, BOARD_FILE));
  const root = boardIn(folder) ?? (isBoard && fs.realpathSync(folder));
  if (root) return root;
  throw new BoardError(
    'project_not_found',
    `There is no board at ${folder}.`,
    'Name a folder that holds .agboard, or .agboard itself.',
  );
}
