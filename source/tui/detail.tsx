// The Detail pane: a whole task, with a selection on its conditions and links.

import type { ReactElement } from 'react';
import { describeProblem } from '../model/board.ts';
import { clamp } from '../text/numbers.ts';
import { useDispatch } from './components/lines.tsx';
import { emptyRows, Panel, panelTitle, scrolled } from './components/panel.tsx';
import { type Page, type Stop, taskPage } from './content/task-page.ts';
import { loadedTask, selectedProblem, selectedTask, selectedTaskId } from './state/focus.ts';
import { bodyArea, inside, panesOf } from './state/layout.ts';
import type { Area, Reading, State, Ui } from './state/state.ts';
import { type Mouse, wheelLines, wheelTurn } from './terminal/parse-input.ts';
import { paragraph } from './text/wrap.ts';

function detailPage(state: State): Page {
  const { width } = inside(panesOf(state).detail ?? bodyArea(state));
  const problem = selectedProblem(state);
  if (problem) {
    const advice = paragraph('Press e to mend it in your editor.', width, 'muted');
    return { lines: [...paragraph(describeProblem(problem), width, 'danger'), [], ...advice], stops: [] };
  }
  const loaded = loadedTask(state);
  return loaded
    ? taskPage(loaded, state.board, state.now, state.me, state.team, width, true)
    : { lines: [], stops: [] };
}

const detailHeight = (state: State): number => inside(bodyArea(state)).height;

export function openTask(ui: Ui, id: number): void {
  ui.update({ opened: [...ui.state.opened, { id, top: 0, stop: 0 }] });
}

export function openSelectedTask(ui: Ui): void {
  const id = selectedTaskId(ui.state);
  if (id !== undefined && (selectedTask(ui.state) || selectedProblem(ui.state))) openTask(ui, id);
}

function updateReading(ui: Ui, changes: Partial<Reading>): void {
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

function pointAtDetail(ui: Ui, mouse: Mouse, line: number): void {
  if (ui.state.opened.length === 0 && !ui.state.isFiltering) openSelectedTask(ui);
  const stop = detailPage(ui.state).stops.findIndex(({ from, to }) => line >= from && line < to);
  if (wheelTurn(mouse)) scrollDetail(ui, wheelLines(mouse));
  else if (stop >= 0) updateReading(ui, { stop });
}

export function DetailPane({ state, area }: { state: State; area: Area }): ReactElement {
  const dispatch = useDispatch();
  const reading = state.opened.at(-1);
  const task = selectedTask(state);
  const { lines, stops } = detailPage(state);
  const { top, rows, foot } = scrolled(lines, reading?.top ?? 0, inside(area).height, reading && stops[reading.stop]);
  const id = reading?.id ?? task?.id;
  const empty = reading ? 'This task is gone.\n\nEsc goes back.' : 'The selected task shows here.';
  return (
    <Panel
      area={area}
      title={panelTitle(id ? `Task ${id}` : 'Detail', reading !== undefined)}
      foot={foot}
      rows={task || lines.length > 0 ? rows : emptyRows(empty, area)}
      isFocused={reading !== undefined}
      onMouse={(mouse) => dispatch((ui) => pointAtDetail(ui, mouse, top + mouse.y))}
    />
  );
}
