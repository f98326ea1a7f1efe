import type { Stop } from '../content/task-page.ts';
import { clamp } from '../state/clamp.ts';
import { bodyArea, inside } from '../state/layout.ts';
import { selectedProblem, selectedTask, selectedTaskId } from '../state/selection.ts';
import type { Reading, State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import type { Mouse } from '../terminal/parse-input.ts';
import { wheelLines, wheelTurn } from '../terminal/parse-input.ts';
import { detailPage } from './page.ts';

const detailHeight = (state: State): number => inside(bodyArea(state)).height;

export function openTask(ui: Ui, id: number): void {
  ui.update({ opened: [...ui.state.opened, { id, top: 0, stop: 0 }] });
}

export function openSelectedTask(ui: Ui): void {
  const id = selectedTaskId(ui.state);
  if (id !== undefined && (selectedTask(ui.state) || selectedProblem(ui.state))) openTask(ui, id);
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
  const top = clamp((ui.state.opened.at(-1)?.top ?? 0) + distance, 0, lines.length - height);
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

export function pointAtDetail(ui: Ui, mouse: Mouse, line: number): void {
  if (ui.state.opened.length === 0 && !ui.state.isFiltering) openSelectedTask(ui);
  const stop = detailPage(ui.state).stops.findIndex(({ from, to }) => line >= from && line < to);
  if (wheelTurn(mouse)) scrollDetail(ui, wheelLines(mouse));
  else if (stop >= 0) updateReading(ui, { stop });
}
