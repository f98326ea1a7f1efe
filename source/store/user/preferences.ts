import * as z from 'zod/mini';
import { PREFERENCE_KEYS, PREFERENCES, type PreferenceKey, type Preferences } from '../../model/preferences.ts';
import { parseBoolean } from '../../model/requests/spelling.ts';
import { userConfig } from './user-config.ts';

const FILE = 'preferences';

/** A value typed into the file may be a word, as on the command line. */
const switchValue = z.union([z.boolean(), z.pipe(z.pipe(z.string(), z.transform(parseBoolean)), z.boolean())]);

function storedValues(): Record<string, unknown> {
  try {
    return userConfig(FILE).store;
  } catch {
    return {};
  }
}

/** Never fails: whatever can't be read is at its default. */
export function readPreferences(): Preferences {
  const stored = storedValues();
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
