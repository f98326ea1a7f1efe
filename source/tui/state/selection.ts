import type { Problem } from '../../model/board.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { clamp } from './clamp.ts';
import { viewPane } from './focus.ts';
import type { ItemId, LoadedTask, State } from './state.ts';
import type { Ui } from './ui.ts';
import type { Item, List } from './view.ts';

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
