import { LANES } from '../../model/task.ts';
import { bodyArea } from '../state/layout.ts';
import { lanesOf } from '../state/lists.ts';
import {
  activeList,
  itemsOf,
  selectCard,
  selectedBrokenCard,
  selectedCardId,
  selectedIndex,
  selectedTask,
  selectIndex,
} from '../state/selection.ts';
import { type EpicPane, type ListName, paneFocus, type ViewName } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import { type Field, fieldOf } from '../text/field.ts';
import { openTask, scrollDetail, scrollPane, stepDetail } from './scrolling.ts';

const EPIC_PANES: EpicPane[] = ['epics', 'members', 'plan'];
const VIEWS: ViewName[] = ['board', 'inbox', 'epics', 'activity'];

export function showView(ui: Ui, view: ViewName): void {
  ui.update({
    view,
    epicPane: 'epics',
    opened: [],
    top: 0,
    answering: undefined,
    isFiltering: false,
    marked: new Set(),
  });
  if (view === 'activity') ui.update({ cursors: { ...ui.state.cursors, activity: undefined } });
}

export function showNumberedView(ui: Ui, digit: string): void {
  showView(ui, VIEWS[Number(digit) - 1] ?? 'board');
}

export function cycleViews(ui: Ui, key: string): void {
  showView(ui, VIEWS.at((VIEWS.indexOf(ui.state.view) + (key === 'tab' ? 1 : -1)) % VIEWS.length) ?? 'board');
}

export function selectIn(ui: Ui, list: ListName, index: number): void {
  const before = selectedIndex(ui.state, list);
  ui.update(selectIndex(ui.state, list, index));
  if (selectedIndex(ui.state, list) === before) return;
  if (list === 'inbox') ui.update({ top: 0, answering: undefined });
  if (list === 'epics') ui.update({ top: 0, cursors: { ...ui.state.cursors, members: undefined } });
}

/** Moves the selection by that many items, or scrolls a page by that many lines. */
function moveBy(ui: Ui, distance: number): void {
  const focus = paneFocus(ui.state);
  const list = activeList(ui.state);
  if (focus === 'detail') (Math.abs(distance) === 1 ? stepDetail : scrollDetail)(ui, distance);
  else if (focus === 'plan') scrollPane(ui, distance);
  else selectIn(ui, list, selectedIndex(ui.state, list) + distance);
}

export const step = (ui: Ui, key: string): void => moveBy(ui, key === 'j' || key === 'down' ? 1 : -1);
export const jump = (ui: Ui, key: string): void => moveBy(ui, key === 'G' || key === 'end' ? Infinity : -Infinity);

export function turnPage(ui: Ui, key: string): void {
  const focus = paneFocus(ui.state);
  const lines = (bodyArea(ui.state).height - 4) * (key === 'pagedown' ? 1 : -1);
  const linesPerItem = { board: 4, epics: 3, activity: 2 }[focus as string] ?? 1;
  if (focus === 'inbox' || focus === 'answer') scrollPane(ui, Math.trunc(lines / 2));
  else moveBy(ui, Math.round(lines / linesPerItem));
}

export function stepSideways(ui: Ui, key: string): void {
  const direction = key === 'l' || key === 'right' ? 1 : -1;
  const { view, lane, epicPane } = ui.state;
  if (view === 'epics') ui.update({ epicPane: EPIC_PANES[EPIC_PANES.indexOf(epicPane) + direction] ?? epicPane });
  else ui.update({ lane: LANES[LANES.indexOf(lane) + direction] ?? lane });
}

export function openSelected(ui: Ui): void {
  const id = selectedTask(ui.state)?.id ?? selectedBrokenCard(ui.state)?.id;
  if (paneFocus(ui.state) === 'epics') ui.update({ epicPane: 'members' });
  else if (typeof id === 'number') openTask(ui, id);
}

/** Undoes the innermost of whatever the person has gone into. */
export function goBack(ui: Ui): void {
  const { opened, marked, filter, view, epicPane } = ui.state;
  if (opened.length > 0) ui.update({ opened: opened.slice(0, -1) });
  else if (marked.size > 0) ui.update({ marked: new Set() });
  else if (filter.text && (view === 'board' || view === 'archive')) clearFilter(ui);
  else if (view === 'epics' && epicPane !== 'epics') ui.update({ epicPane: 'epics' });
  else showView(ui, 'board');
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
  const ids = itemsOf(ui.state, activeList(ui.state)).flatMap(({ id }) => (typeof id === 'number' ? [id] : []));
  ui.update({ marked: new Set([...ui.state.marked, ...ids]) });
}

export function startFilter(ui: Ui): void {
  if (ui.state.view !== 'board' && ui.state.view !== 'archive') showView(ui, 'board');
  ui.update({ isFiltering: true, opened: [] });
}

/** The selection stays on its card while that matches, and otherwise goes to the first one that does. */
export function setFilter(ui: Ui, filter: Field): void {
  const id = selectedCardId(ui.state);
  ui.update({ filter, cursors: { ...ui.state.cursors, todo: undefined, doing: undefined, done: undefined } });
  const lanes = lanesOf(ui.state);
  const lane = [ui.state.lane, ...LANES].find((each) => lanes[each].length > 0) ?? ui.state.lane;
  ui.update({ lane, ...selectCard(ui.state, id) });
}

export function clearFilter(ui: Ui): void {
  setFilter(ui, fieldOf());
  ui.update({ isFiltering: false });
}
