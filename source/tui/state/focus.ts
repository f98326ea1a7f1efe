// Which pane has the focus, and what is selected in it.
import type { Problem } from '../../model/board.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { clamp } from '../../text/numbers.ts';
import type { Item, ItemId, List, LoadedTask, Pane, State, Ui, View } from './state.ts';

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

export function selectedIndex(state: State, list: List): number {
  const items = list.items(state);
  const { id, index } = state.cursors[list.name] ?? { id: undefined, index: 0 };
  const found = items[index]?.id === id ? index : items.findIndex((item) => item.id === id);
  return found >= 0 ? found : clamp(index, 0, items.length - 1);
}

export function selectedIn<Each extends Item>(state: State, list: List<Each>): Each | undefined {
  return list.items(state)[selectedIndex(state, list)];
}

export function selectIndex(state: State, list: List, wanted: number): Pick<State, 'cursors'> {
  const items = list.items(state);
  const index = clamp(wanted, 0, items.length - 1);
  return { cursors: { ...state.cursors, [list.name]: { id: items[index]?.id, index } } };
}

/** Selects the item if the list has it. */
export function selectId(state: State, list: List, id: ItemId): Pick<State, 'cursors'> {
  const index = list.items(state).findIndex((item) => item.id === id);
  return selectIndex(state, list, index >= 0 ? index : selectedIndex(state, list));
}

/** The selection is then on whichever item comes first, until it is moved. */
export function resetSelection(ui: Ui, list: List): void {
  ui.update({ cursors: { ...ui.state.cursors, [list.name]: undefined } });
}

function selectedItem(state: State): Item | undefined {
  const { list } = viewPane(state);
  return list && selectedIn(state, list);
}

/** The ID of the opened task, or else of the one under the selection. Its file may be unreadable. */
export function selectedTaskId(state: State): number | undefined {
  const item = selectedItem(state);
  const id = state.opened.at(-1)?.id ?? item?.taskId ?? item?.id;
  return typeof id === 'number' ? id : undefined;
}

export function selectedTask(state: State): TaskSummary | undefined {
  const id = selectedTaskId(state);
  return id === undefined ? undefined : state.board.tasks.get(id);
}

/** What is wrong with the opened or selected file, if it can't be read. */
export function selectedProblem(state: State): Problem | undefined {
  const reading = state.opened.at(-1);
  return reading ? state.board.unreadable.get(reading.id) : selectedItem(state)?.problem;
}

/** The selected task in full, once it has been read. */
export function loadedTask(state: State): LoadedTask | undefined {
  return state.loaded && state.loaded.task.id === selectedTask(state)?.id ? state.loaded : undefined;
}

/** What an action applies to: the marked tasks, or else the selected one. */
export function targetTasks(state: State): TaskSummary[] {
  const marked = state.opened.length > 0 ? [] : [...state.marked].flatMap((id) => state.board.tasks.get(id) ?? []);
  const selected = selectedTask(state);
  return marked.length > 0 || !selected ? marked : [selected];
}
