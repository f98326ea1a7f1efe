import { usageError } from '../cli/call.ts';
import type { Reply, Runner } from '../cli/command.ts';
import { PREFERENCE_KEYS, PREFERENCES, type PreferenceKey, type Preferences } from '../model/preferences.ts';
import { preferenceKeyOf, readPreferences, resetPreferences, setPreference } from '../operations/boards/preferences.ts';
import { shorten } from '../text/length.ts';
import { columns } from './text/columns.ts';
import { paint } from './text/style.ts';

function preferencesReply(preferences: Preferences, keys: PreferenceKey[] = PREFERENCE_KEYS): Reply {
  const rows = keys.map((key) => [paint('bold', key), String(preferences[key]), paint('dim', PREFERENCES[key].help)]);
  return { json: { preferences }, text: () => columns(rows) };
}

export const list: Runner = {
  async run({ args: [word = 'list'] }) {
    if (word === 'list' || word === 'ls') return preferencesReply(readPreferences());
    throw usageError(`There is no command "config ${shorten(word, 40)}".`, 'Use config list, get, set or reset.');
  },
};

export const get: Runner = {
  async run(call) {
    const key = preferenceKeyOf(call.arg(0));
    const value = readPreferences()[key];
    return { json: { key, value }, text: () => String(value) };
  },
};

export const set: Runner = {
  async run(call) {
    const key = preferenceKeyOf(call.arg(0));
    return preferencesReply(setPreference(key, call.arg(1)), [key]);
  },
};

export const reset: Runner = {
  async run(call) {
    const keys = call.args.length > 0 ? call.args.map(preferenceKeyOf) : undefined;
    return preferencesReply(resetPreferences(keys), keys);
  },
};
