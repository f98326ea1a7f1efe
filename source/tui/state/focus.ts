import type { State } from './state.ts';
import type { Pane, View } from './view.ts';

// The panes that belong to no view.
export const DETAIL: Pane = { name: 'detail', keySets: ['navigation', 'task'] };
export const FILTER: Pane = { name: 'filter', keySets: [], isField: true };
export const FORM: Pane = { name: 'form', keySets: [], isField: true };
export const MENU: Pane = { name: 'menu', keySets: [] };
export const HELP: Pane = { name: 'help', keySets: [] };
export const STRAY: Pane = { name: 'stray typing', keySets: [], isField: true };

const DIALOGS = { form: FORM, menu: MENU, help: HELP };

export function viewOf({ views, view }: State): View {
  const found = views.find(({ name }) => name === view);
  if (!found) throw new Error(`There is no view named ${view}.`);
  return found;
}

/** The view's own pane that has the focus, or would have it with nothing on top. */
export function viewPane(state: State): Pane {
  const view = viewOf(state);
  return view.focus?.(state) ?? view.panes[0];
}

/** Leaving aside any dialog on top. */
export function paneFocus(state: State): Pane {
  if (state.isFiltering) return FILTER;
  return state.opened.length > 0 ? DETAIL : viewPane(state);
}

/** What the keys act on. */
export function focusOf(state: State): Pane {
  if (state.stray) return STRAY;
  return state.dialog ? DIALOGS[state.dialog.kind] : paneFocus(state);
}

/** Whether the person has gone into something that Esc leaves. */
export const isInside = (state: State): boolean => !focusOf(state).isOutermost || state.marked.size > 0;
