import type { KeySection } from '../dialogs/state.ts';
import { focusOf } from '../state/focus.ts';
import type { State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import type { KeySet, Pane } from '../state/view.ts';

/** Where a key works: in one pane, or in every pane that takes that set of keys. */
type Place = Pane | KeySet | 'anywhere';

/** An entry in the footer. Low ranks come first and are the last to be dropped. Rank 0 is pinned at the end. */
export type Hint = [rank: number, keys: string, label: string, when?: (state: State) => boolean];

type Extras = {
  /** How the help writes the keys, where listing them all would be noise. */
  shown?: string;
  /** For the help's first page, where neither `help` nor `hint` is short and clear enough. */
  brief?: [keys: string, text: string];
  /** The key does this only if the test passes. Otherwise a later binding gets it. */
  when?: (state: State, key: string) => boolean;
  /** The person's next keys are text, so a refusal must catch them. A test says what else counts as having opened. */
  opensField?: true | ((state: State) => boolean);
  hint?: Hint | ((state: State) => Hint);
};

export type Binding = Extras & {
  keys: string[];
  on: Place[];
  help: string;
  run: (ui: Ui, key: string) => void | Promise<void>;
};

/** With `isForAgents`, the help on a person's own board names only those that the footer offers. */
export type KeyGroup = { title: string; bindings: Binding[]; isForAgents?: boolean };

const NAMES: Record<string, string> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
};

export function bind(keys: string, on: Place[], help: string, run: Binding['run'], extras: Extras = {}): Binding {
  return { keys: keys.split(' '), on, help, run, ...extras };
}

export function firstFor(bindings: Binding[], state: State, key: string): Binding | undefined {
  const focus = focusOf(state);
  return bindings.find(
    (binding) => binding.keys.includes(key) && worksIn(binding, focus) && (binding.when?.(state, key) ?? true),
  );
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

export const keysShown = ({ keys, shown }: Binding): string => shown ?? keys.map(keyName).join(' ');

/** The table as the help and the docs show it. */
export function keySections(groups: KeyGroup[]): KeySection[] {
  return groups.map(({ title, bindings }) => ({
    title,
    rows: bindings.map((binding) => ({ keys: keysShown(binding), help: binding.help })),
  }));
}
