import fs from 'node:fs';
import path from 'node:path';
import { BoardError } from '../model/errors.ts';

const CAUSES: Record<string, string> = { ENOENT: 'there is no such program', EACCES: 'it is not executable' };

export function startError(file: string, code = 'ENOENT'): BoardError {
  const reason = 'Check that it is installed, executable and on the PATH.';
  return new BoardError('invalid_argument', `The agent "${file}" can't be started: ${CAUSES[code] ?? code}.`, reason);
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Windows, and a missing PATH, have search rules of their own, so there only starting the program tells. */
export function requireProgram(file: string, folder: string): void {
  const { PATH } = process.env;
  if (process.platform === 'win32' || PATH === undefined) return;
  const places = file.includes('/') ? [''] : PATH.split(path.delimiter);
  const found = places.map((place) => path.resolve(folder, place, file)).filter((each) => fs.existsSync(each));
  if (!found.some(isExecutable)) throw startError(file, found.length > 0 ? 'EACCES' : 'ENOENT');
}
