import { BoardError } from '../../model/errors.ts';
import { PREFERENCE_KEYS, type PreferenceKey, type Preferences } from '../../model/preferences.ts';
import { parseBoolean } from '../../model/requests/spelling.ts';
import { forgetPreferences, readPreferences, savePreference } from '../../store/user.ts';
import { shorten } from '../../text/length.ts';

export { readPreferences };

/** In any letter case, and with or without hyphens: `guide-seen` is `guideSeen`. */
export function preferenceKeyOf(typed: string): PreferenceKey {
  const key = PREFERENCE_KEYS.find((each) => each.toLowerCase() === typed.toLowerCase().replace(/[\s_-]/g, ''));
  if (key) return key;
  const reason = `The preferences are: ${PREFERENCE_KEYS.join(', ')}.`;
  throw new BoardError('invalid_argument', `There is no preference "${shorten(typed, 40)}".`, reason);
}

export function setPreference(key: PreferenceKey, typed: string): Preferences {
  const value = parseBoolean(typed);
  if (value === undefined) {
    throw new BoardError('invalid_value', `"${shorten(typed, 40)}" is no value for ${key}.`, 'Use true or false.');
  }
  savePreference(key, value);
  return readPreferences();
}

export function resetPreferences(keys: PreferenceKey[] = PREFERENCE_KEYS): Preferences {
  forgetPreferences(keys);
  return readPreferences();
}
