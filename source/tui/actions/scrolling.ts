import { detailPage, inboxPage, planPage } from '../content/pages.ts';
import type { Stop } from '../content/task-page.ts';
import { bodyArea, epicPanes, inboxPanes, inside, panesOf } from '../state/layout.ts';
import type { Reading, State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import { within } from '../state/within.ts';

/** What the note takes of the Inbox's item. */
const NOTE_ROWS = 2;

const detailHeight = (state: State): number => inside(bodyArea(state)).height;

export function openTask(ui: Ui, id: number): void {
  ui.update({ opened: [...ui.state.opened, { id, top: 0, stop: 0 }] });
}

export function updateReading(ui: Ui, changes: Partial<Reading>): void {
  const reading = ui.state.opened.at(-1);
  if (reading) ui.update({ opened: ui.state.opened.with(-1, { ...reading, ...changes }) });
}

/** The selected condition or link, if it is in sight: a key never acts on something that can't be seen. */
export function visibleStop(state: State): Stop | undefined {
  const reading = state.opened.at(-1);
  const stop = reading && detailPage(state).stops[reading.stop];
  return stop && stop.to > reading.top && stop.from < reading.top + detailHeight(state) ? stop : undefined;
}

export function scrollDetail(ui: Ui, distance: number): void {
  const { lines, stops } = detailPage(ui.state);
  const height = detailHeight(ui.state);
  const top = within((ui.state.opened.at(-1)?.top ?? 0) + distance, 0, lines.length - height);
  updateReading(ui, { top });
  const firstInSight = stops.findIndex(({ to }) => to > top);
  if (!visibleStop(ui.state))
    updateReading(ui, { stop: firstInSight >= 0 ? firstInSight : Math.max(0, stops.length - 1) });
}

/** Goes to the next condition or link if that is in sight, and scrolls a line if not. */
export function stepDetail(ui: Ui, direction: number): void {
  const reading = ui.state.opened.at(-1);
  if (!reading) return;
  const { stops } = detailPage(ui.state);
  const index = Math.min(reading.stop, stops.length) + direction;
  const next = stops[index];
  const height = detailHeight(ui.state);
  if (next && next.to >= reading.top && next.from <= reading.top + height) {
    updateReading(ui, { stop: index, top: Math.min(next.from, Math.max(reading.top, next.to - height)) });
  } else {
    scrollDetail(ui, direction);
  }
}

/** Scrolls the Inbox's item, or an epic's plan. */
export function scrollPane(ui: Ui, distance: number): void {
  const { state } = ui;
  const hidden =
    state.view === 'inbox'
      ? inboxPage(state).lines.length - inside(inboxPanes(state).item).height + NOTE_ROWS
      : planPage(state).length - inside(epicPanes(panesOf(state).main ?? bodyArea(state)).plan).height;
  ui.update({ top: within(state.top + distance, 0, hidden) });
}

export function revealChoice(ui: Ui, index: number): void {
  const stop = inboxPage(ui.state).stops[index];
  const height = inside(inboxPanes(ui.state).item).height - NOTE_ROWS;
  if (stop) ui.update({ top: Math.min(stop.from, Math.max(ui.state.top, stop.to - height)) });
}
