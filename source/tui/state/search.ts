// Searching inside a pane, as the diff and the transcript do. Each says what a match is, and how to show one.
import { plural } from '../../text/numbers.ts';
import { bind } from '../keys/binding.ts';
import { editField, type Field, fieldOf, layOutField } from '../text/field.ts';
import { bold, type Line, muted, span } from '../text/line.ts';
import type { Binding, List, Pane, Slice, State, Ui } from './state.ts';

export type Searching = { search: Field; isSearching: boolean };

export const NO_SEARCH: Searching = { search: fieldOf(), isSearching: false };

/** Case matters only if the query has a capital. */
export function patternFor(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), query === query.toLowerCase() ? 'gi' : 'g');
}

type Searchable = {
  slice: Slice<Searching>;
  list: List;
  /** How many lines match, and which of them is shown, counting from 0. That is -1 for none. */
  tally: (state: State) => { count: number; at: number };
  /** Gets `n` or `N`. */
  step: (ui: Ui, key: string) => void;
  beforeStart?: (ui: Ui) => Promise<void>;
  /** The query was typed in, or cleared. */
  onChange?: (ui: Ui) => void;
  onFinish?: (ui: Ui) => void;
};

type PaneSearch = {
  /** Has the focus while the query is typed. */
  field: Pane;
  start: (ui: Ui) => Promise<void>;
  /** False if there was nothing to clear. */
  clear: (ui: Ui) => boolean;
  /** The keys of the field, and those that go through the matches in `pane`. */
  keys: (pane: Pane, stepHelp: string) => Binding[];
  /** For the pane's bottom border. */
  line: (state: State, width: number) => { line: Line; caret: number } | undefined;
};

export function paneSearch({ slice, list, tally, step, beforeStart, onChange, onFinish }: Searchable): PaneSearch {
  const set = (ui: Ui, changes: Partial<Searching>): void => {
    slice.update(ui, changes);
    onChange?.(ui);
  };
  const hasQuery = (state: State): boolean => slice.of(state).search.text !== '';
  const finish = (ui: Ui): void => {
    slice.update(ui, { isSearching: false });
    onFinish?.(ui);
  };
  const field: Pane = {
    name: `${list.name} search`,
    keySets: [],
    list,
    showsItem: true,
    isField: true,
    type: (ui, typed) => set(ui, { search: editField(slice.of(ui.state).search, typed, false) }),
  };
  return {
    field,
    async start(ui) {
      await beforeStart?.(ui);
      set(ui, { search: fieldOf(), isSearching: true });
    },
    clear(ui) {
      const hadQuery = hasQuery(ui.state);
      set(ui, NO_SEARCH);
      return hadQuery;
    },
    keys: (pane, stepHelp) => [
      bind('enter', [field], 'Keep the search, and go to its match', finish, { hint: [1, '⏎', 'find'] }),
      bind('escape', [field], 'Stop searching', (ui) => set(ui, NO_SEARCH), { hint: [0, 'esc', 'cancel'] }),
      bind('n N', [pane], stepHelp, step, { when: hasQuery, hint: [0.5, 'n/N', 'match'] }),
    ],
    line(state, width) {
      const { search, isSearching } = slice.of(state);
      if (!isSearching && !search.text) return undefined;
      const { count, at } = tally(state);
      const found = count === 0 ? 'no match' : at >= 0 ? `${at + 1}/${count}` : plural(count, 'line');
      const { rows, caret } = layOutField(search, Math.floor(width / 2), 1);
      return {
        line: [bold('/', 'accent'), span(rows[0]?.text ?? ''), muted(search.text && `  ${found}`)],
        caret: caret.x + 1,
      };
    },
  };
}
