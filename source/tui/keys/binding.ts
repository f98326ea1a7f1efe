import type { KeySection } from '../dialogs/state.ts';
import type { Binding, Hint, KeyGroup, Pane, State } from '../state/state.ts';

const NAMES: Record<string, string> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
};

export function bind(
  keys: string,
  on: Binding['on'],
  help: string,
  run: Binding['run'],
  extras: Partial<Binding> = {},
): Binding {
  return { keys: keys.split(' '), on, help, run, ...extras };
}

export function worksIn({ on }: Binding, pane: Pane): boolean {
  return on.some((place) => place === pane || place === 'anywhere' || pane.keySets.some((set) => set === place));
}

function keyName(key: string): string {
  const capitalize = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
  return NAMES[key] ?? (key.length === 1 ? key : key.split('+').map(capitalize).join('-'));
}

export const hintOf = ({ hint }: Binding, state: State): Hint | undefined =>
  typeof hint === 'function' ? hint(state) : hint;

/** Its entry in the footer, if it has one just now. */
export function offeredHint(binding: Binding, state: State): Hint | undefined {
  const hint = hintOf(binding, state);
  return (hint?.[3]?.(state) ?? true) ? hint : undefined;
}

export const keysShown = ({ keys, shown }: Binding): string => shown ?? keys.map(keyName).join(' ');

/** The table as the help and the docs show it. */
export function keySections(groups: KeyGroup[]): KeySection[] {
  return groups.map(({ title, bindings }) => ({
    title,
    rows: bindings.map((binding) => ({ keys: keysShown(binding), help: binding.help })),
  }));
}
