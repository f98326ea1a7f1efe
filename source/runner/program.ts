import fs from 'node:fs';
import path from 'node:path';
import { BoardError } from '../model/errors.ts';
import { findProgram } from '../processes/find-program.ts';

/** Gives its absolute path, so that `./agent.sh` is found from a worktree too. */
export function requireProgram(name: string, folder: string): string {
  const found = findProgram(name, folder);
  if (found) return found;
  const isThere = path.basename(name) !== name && fs.existsSync(path.resolve(folder, name));
  throw new BoardError(
    'invalid_argument',
    `The agent "${name}" can't be started: ${isThere ? 'it is not executable' : 'there is no such program'}.`,
    'Check that it is installed, executable and on the PATH.',
  );
}
