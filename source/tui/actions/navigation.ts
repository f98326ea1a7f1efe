import { openSelectedTask, scrollDetail, stepDetail } from '../detail.tsx';
import { DETAIL, paneFocus, selectedIndex, selectedTask, selectIndex, viewOf, viewPane } from '../state/focus.ts';
import { bodyArea } from '../state/layout.ts';
import { isPersonal } from '../state/lists.ts';
import type { List, State, Ui, View } from '../state/state.ts';
import { type Mouse, wheelTurn } from '../terminal/parse-input.ts';
import { type Field, fieldOf } from '../text/field.ts';

export const tabsOf = (views: readonly View[]): View[] => views.filter(({ tab }) => tab);

export const shownTabsOf = (state: State): View[] =>
  tabsOf(state.views).filter(({ name, isForAgents }) => !isForAgents || name === state.view || !isPersonal(state));

export function showView(ui: Ui, name: string): void {
  ui.update({ view: name, opened: [], isFiltering: false, marked: new Set() });
  for (const view of ui.state.views) view.onSwitchView?.(ui);
}

export function showNumberedView(ui: Ui, digit: string): void {
  showView(ui, tabsOf(ui.state.views)[Number(digit) - 1]?.name ?? 'board');
}

export function cycleViews(ui: Ui, key: string): void {
  const names = shownTabsOf(ui.state).map(({ name }) => name);
  showView(ui, names.at((names.indexOf(ui.state.view) + (key === 'tab' ? 1 : -1)) % names.length) ?? 'board');
}

export function revealTask(ui: Ui, id: number): void {
  for (const view of ui.state.views) view.revealTask?.(ui, id);
}

function selectIn(ui: Ui, list: List, index: number): void {
  const before = selectedIndex(ui.state, list);
  ui.update(selectIndex(ui.state, list, index));
  if (selectedIndex(ui.state, list) !== before) list.onSelect?.(ui);
}

/** Moves the selection by that many items, or scrolls a page by that many lines. */
function moveBy(ui: Ui, distance: number): void {
  const pane = paneFocus(ui.state);
  if (pane === DETAIL) (Math.abs(distance) === 1 ? stepDetail : scrollDetail)(ui, distance);
  else if (pane.scroll) pane.scroll(ui, distance);
  else if (pane.list) selectIn(ui, pane.list, selectedIndex(ui.state, pane.list) + distance);
}

export const step = (ui: Ui, key: string): void => moveBy(ui, key === 'j' || key === 'down' ? 1 : -1);

export const jump = (ui: Ui, key: string): void => moveBy(ui, key === 'G' || key === 'end' ? Infinity : -Infinity);

export function turnPage(ui: Ui, key: string): void {
  const pane = paneFocus(ui.state);
  const lines = (bodyArea(ui.state).height - 4) * (key === 'pagedown' ? 1 : -1);
  if (pane.turnPage) pane.turnPage(ui, lines);
  else moveBy(ui, pane.scroll ? lines : Math.round(lines / (pane.list?.linesPerItem ?? 1)));
}

export function openSelected(ui: Ui): void {
  (paneFocus(ui.state).open ?? openSelectedTask)(ui);
}

/** Leaves the innermost of whatever the person has gone into. */
export function goBack(ui: Ui): void {
  const { opened, marked, filter } = ui.state;
  const view = viewOf(ui.state);
  if (opened.length > 0) ui.update({ opened: opened.slice(0, -1) });
  else if (marked.size > 0) ui.update({ marked: new Set() });
  else if (filter.text && view.isFiltered) clearFilter(ui);
  else if (!view.goBack?.(ui)) showView(ui, 'board');
}

export function toggleMark(ui: Ui): void {
  const task = selectedTask(ui.state);
  if (!task) return;
  const marked = new Set(ui.state.marked);
  if (!marked.delete(task.id)) marked.add(task.id);
  ui.update({ marked });
  moveBy(ui, 1);
}

export function markAll(ui: Ui): void {
  const items = viewPane(ui.state).list?.items(ui.state) ?? [];
  const ids = items.flatMap(({ id }) => (typeof id === 'number' ? [id] : []));
  ui.update({ marked: new Set([...ui.state.marked, ...ids]) });
}

export function startFilter(ui: Ui): void {
  if (!viewOf(ui.state).isFiltered) showView(ui, 'board');
  ui.update({ isFiltering: true, opened: [] });
}

export function setFilter(ui: Ui, filter: Field): void {
  const before = ui.state;
  ui.update({ filter });
  for (const view of before.views) view.onFilterChange?.(ui, before);
}

export function clearFilter(ui: Ui): void {
  setFilter(ui, fieldOf());
  ui.update({ isFiltering: false });
}

/** A click selects, a click on the selection opens it, and the wheel moves the selection. */
export function pointAtList(ui: Ui, list: List, mouse: Mouse, index: number | undefined): void {
  const selected = selectedIndex(ui.state, list);
  const isOnSelection = viewPane(ui.state).list === list && ui.state.opened.length === 0 && index === selected;
  ui.update({ opened: [], isFiltering: false });
  list.onPoint?.(ui);
  if (wheelTurn(mouse)) selectIn(ui, list, selected + wheelTurn(mouse));
  else if (isOnSelection && !list.ignoresSecondClick) openSelected(ui);
  else selectIn(ui, list, index ?? selected);
}
