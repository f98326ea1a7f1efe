import type { State } from '../state/state.ts';
import type { Binding } from './binding.ts';
import { firstFor, hintOf } from './binding.ts';
import { KEY_TABLE } from './key-table.ts';

type Hint = { keys: string; label: string; isPinned: boolean };

const LAST = 100;
const BINDINGS = KEY_TABLE.flatMap(({ bindings }) => bindings);

export const bindingFor = (state: State, key: string): Binding | undefined => firstFor(BINDINGS, state, key);

export function opensFieldSomewhere(key: string): boolean {
  return key.length === 1 && BINDINGS.some(({ keys, opensField }) => opensField && keys.includes(key));
}

/** The keys that would do something now, the most useful first. */
export function footerHints(state: State): Hint[] {
  return BINDINGS.filter((binding) => bindingFor(state, binding.keys[0] ?? '') === binding)
    .map((binding) => hintOf(binding, state))
    .flatMap((hint) => (hint && (hint[3]?.(state) ?? true) ? [hint] : []))
    .sort(([left], [right]) => (left || LAST) - (right || LAST))
    .map(([rank, keys, label]) => ({ keys, label, isPinned: rank === 0 }));
}
