import type { State } from './state.ts';
import type { Ui } from './ui.ts';

export type Slice<Value> = { of: (state: State) => Value; update: (ui: Ui, changes: Partial<Value>) => void };

/** A view's own part of the state. It is back at `initial` whenever a board is opened. */
export function createSlice<Value extends object>(initial: Value): Slice<Value> {
  const slice: Slice<Value> = {
    of: (state) => (state.slices.get(slice) as Value | undefined) ?? initial,
    update(ui, changes) {
      ui.update({ slices: new Map(ui.state.slices).set(slice, { ...slice.of(ui.state), ...changes }) });
    },
  };
  return slice;
}
