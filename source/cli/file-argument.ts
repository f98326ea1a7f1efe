import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { BoardError } from '../model/errors.ts';

const realPathOf = (file: string): string => (fs.existsSync(file) ? fs.realpathSync(file) : path.resolve(file));

/** The absolute path. An agent of a team may use the board unasked, which must not let it read the user's other files. */
export function fileArgument(typed: string): string {
  const { AGBOARD_WORKTREE: worktree, AGBOARD_BOARD: board } = process.env;
  if (!worktree) return path.resolve(typed);
  const file = realPathOf(typed);
  const folders = [worktree, board ?? worktree, os.tmpdir()].map(realPathOf);
  if (folders.some((folder) => file === folder || file.startsWith(folder + path.sep))) return file;
  throw new BoardError(
    'human_only',
    `${typed} is outside this agent's worktree, the board and the temporary folder.`,
    'Give a file in one of those, or the text on stdin.',
  );
}
