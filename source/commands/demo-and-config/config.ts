import { usageError } from '../../cli/call.ts';
import { type Command, defineCommand, type Reply } from '../../cli/command.ts';
import { PREFERENCE_KEYS, PREFERENCES, type PreferenceKey, type Preferences } from '../../model/preferences.ts';
import { shorten } from '../../text/length.ts';
import { columns, paint } from '../display/style.ts';

const schema: Command['schema'] = ({ z }) => z.object({ preferences: z.record(z.enum(PREFERENCE_KEYS), z.boolean()) });

function preferencesReply(preferences: Preferences, keys: PreferenceKey[] = PREFERENCE_KEYS): Reply {
  const rows = keys.map((key) => [paint('bold', key), String(preferences[key]), paint('dim', PREFERENCES[key].help)]);
  return { json: { preferences }, text: () => columns(rows) };
}

export const list = defineCommand({
  args: '[list]',
  summary: 'List your preferences',
  details: 'They hold for every board. Change them with `agboard config set` and `agboard config reset`.',
  examples: ['agboard config'],
  output: '{preferences}',
  schema,
  async run({ args: [word = 'list'] }) {
    const { readPreferences } = await import('../../operations/boards/preferences.ts');
    if (word === 'list' || word === 'ls') return preferencesReply(readPreferences());
    throw usageError(`There is no command "config ${shorten(word, 40)}".`, 'Use config list, get, set or reset.');
  },
});

export const get = defineCommand({
  args: 'KEY',
  summary: 'Print one preference',
  examples: ['agboard config get mouse'],
  output: '{key, value}',
  schema: ({ z }) => z.object({ key: z.enum(PREFERENCE_KEYS), value: z.boolean() }),
  async run(call) {
    const { preferenceKeyOf, readPreferences } = await import('../../operations/boards/preferences.ts');
    const key = preferenceKeyOf(call.arg(0));
    const value = readPreferences()[key];
    return { json: { key, value }, text: () => String(value) };
  },
});

export const set = defineCommand({
  args: 'KEY true|false',
  summary: 'Change a preference',
  examples: ['agboard config set mouse false'],
  output: '{preferences}',
  schema,
  async run(call) {
    const { preferenceKeyOf, setPreference } = await import('../../operations/boards/preferences.ts');
    const key = preferenceKeyOf(call.arg(0));
    return preferencesReply(setPreference(key, call.arg(1)), [key]);
  },
});

export const reset = defineCommand({
  args: '[KEY…]',
  summary: 'Put those preferences, or all, back to their defaults',
  examples: ['agboard config reset mouse'],
  output: '{preferences}',
  schema,
  async run(call) {
    const { preferenceKeyOf, resetPreferences } = await import('../../operations/boards/preferences.ts');
    const keys = call.args.length > 0 ? call.args.map(preferenceKeyOf) : undefined;
    return preferencesReply(resetPreferences(keys), keys);
  },
});
