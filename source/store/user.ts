// The user's own settings: known boards and preferences. A file that can't be read stops no command.

import fs from 'node:fs';
import Conf from 'conf';
import * as z from 'zod/mini';
import { tryOr } from '../model/errors.ts';
import { PREFERENCE_KEYS, PREFERENCES, type PreferenceKey, type Preferences } from '../model/preferences.ts';
import { parseBoolean } from '../model/requests/spelling.ts';

/** One of the user's own settings files. A damaged one counts as empty. */
function userConfig<T extends Record<string, unknown>>(configName: string): Conf<T> {
  const cwd = process.env.AGBOARD_HOME || undefined;
  // Trimming also takes off the byte order mark that some editors write.
  const deserialize = (text: string): T => JSON.parse(text.trim());
  return new Conf<T>({
    projectName: 'agboard',
    projectSuffix: '',
    configName,
    cwd,
    clearInvalidConfig: true,
    deserialize,
  });
}

type KnownBoards = { boards: unknown };

export function knownBoards(): string[] {
  const boards = tryOr(() => userConfig<KnownBoards>('boards').get('boards'), undefined);
  return Array.isArray(boards) ? boards.filter((root) => typeof root === 'string') : [];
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

const FILE = 'preferences';

/** A value typed into the file may be a word, as on the command line. */
const switchValue = z.union([z.boolean(), z.pipe(z.pipe(z.string(), z.transform(parseBoolean)), z.boolean())]);

/** Never fails: whatever can't be read is at its default. */
export function readPreferences(): Preferences {
  const stored = tryOr(() => userConfig(FILE).store, {} as Record<string, unknown>);
  const values = PREFERENCE_KEYS.map((key) => [
    key,
    switchValue.safeParse(stored[key]).data ?? PREFERENCES[key].default,
  ]);
  return Object.fromEntries(values);
}

export function savePreference(key: PreferenceKey, value: boolean): void {
  userConfig(FILE).set(key, value);
}

export function forgetPreferences(keys: PreferenceKey[]): void {
  const config = userConfig(FILE);
  for (const key of keys) config.delete(key);
}
