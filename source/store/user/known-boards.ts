// The user's list of boards. It is a convenience, so a folder that can't be read or written stops no command.
import fs from 'node:fs';
import { userConfig } from './user-config.ts';

type KnownBoards = { boards: unknown };

export function knownBoards(): string[] {
  try {
    const boards = userConfig<KnownBoards>('boards').get('boards');
    return Array.isArray(boards) ? boards.filter((root) => typeof root === 'string') : [];
  } catch {
    return [];
  }
}

export function rememberBoard(root: string): void {
  const boards = knownBoards();
  if (boards.includes(root)) return;
  try {
    userConfig<KnownBoards>('boards').set('boards', [...boards.filter((each) => fs.existsSync(each)), root]);
  } catch {
    // The list is a convenience, so failing to save it is no error.
  }
}
