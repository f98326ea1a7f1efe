// A click selects, a click on the selection opens, and the wheel scrolls what is under the pointer.
import { LANES } from '../../model/task.ts';
import { detailPage, inboxPage } from '../content/pages.ts';
import { activeList, selectedIndex } from '../state/selection.ts';
import { type ListName, paneFocus } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import type { Mouse } from '../terminal/parse-input.ts';
import { pickChoice } from './answering.ts';
import { chooseMenuItem, focusInput, scrollHelp, stepMenu } from './dialogs.ts';
import { openSelected, selectIn } from './navigation.ts';
import { scrollDetail, scrollPane, updateReading } from './scrolling.ts';

const WHEEL_LINES = 3;
const turn = ({ action }: Mouse): number => ({ up: -1, down: 1, click: 0 })[action];

export function pointAtList(ui: Ui, list: ListName, mouse: Mouse, index: number | undefined): void {
  const selected = selectedIndex(ui.state, list);
  const isOnSelection = activeList(ui.state) === list && ui.state.opened.length === 0 && index === selected;
  ui.update({
    opened: [],
    isFiltering: false,
    lane: LANES.find((lane) => lane === list) ?? ui.state.lane,
    ...((list === 'epics' || list === 'members') && { epicPane: list }),
  });
  if (turn(mouse)) selectIn(ui, list, selected + turn(mouse));
  else if (isOnSelection && list !== 'inbox') openSelected(ui);
  else selectIn(ui, list, index ?? selected);
}

export function pointAtDetail(ui: Ui, mouse: Mouse, line: number): void {
  if (paneFocus(ui.state) !== 'detail' && !ui.state.isFiltering) openSelected(ui);
  const stop = detailPage(ui.state).stops.findIndex(({ from, to }) => line >= from && line < to);
  if (turn(mouse)) scrollDetail(ui, turn(mouse) * WHEEL_LINES);
  else if (stop >= 0) updateReading(ui, { stop });
}

export function pointAtInboxItem(ui: Ui, mouse: Mouse, line = -1): void {
  if (turn(mouse)) scrollPane(ui, turn(mouse) * WHEEL_LINES);
  else
    pickChoice(
      ui,
      inboxPage(ui.state).stops.findIndex(({ from, to }) => line >= from && line < to),
    );
}

export function pointAtPlan(ui: Ui, mouse: Mouse): void {
  if (turn(mouse)) scrollPane(ui, turn(mouse) * WHEEL_LINES);
  else ui.update({ epicPane: 'plan', opened: [] });
}

export function pointAtForm(ui: Ui, mouse: Mouse, index: number | undefined): void {
  if (!turn(mouse) && index !== undefined) focusInput(ui, index);
}

export function pointAtMenu(ui: Ui, mouse: Mouse, index: number): void {
  if (turn(mouse)) stepMenu(ui, mouse.action);
  else ui.run(() => chooseMenuItem(ui, index));
}

export function pointAtHelp(ui: Ui, mouse: Mouse): void {
  if (turn(mouse)) scrollHelp(ui, mouse.action);
}
