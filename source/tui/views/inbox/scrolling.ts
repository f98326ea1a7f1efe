import { clamp } from '../../state/clamp.ts';
import { inside } from '../../state/layout.ts';
import type { State } from '../../state/state.ts';
import type { Ui } from '../../state/ui.ts';
import { inboxPanes } from './layout.ts';
import { inboxPage } from './page.ts';
import { inboxState } from './state.ts';

/** What the note takes of the item's pane. */
const NOTE_ROWS = 2;

const pageHeight = (state: State): number => inside(inboxPanes(state).item).height - NOTE_ROWS;

export function scrollItem(ui: Ui, distance: number): void {
  const hidden = inboxPage(ui.state).lines.length - pageHeight(ui.state);
  inboxState.update(ui, { top: clamp(inboxState.of(ui.state).top + distance, 0, hidden) });
}

export function revealChoice(ui: Ui, index: number): void {
  const stop = inboxPage(ui.state).stops[index];
  const { top } = inboxState.of(ui.state);
  if (stop) inboxState.update(ui, { top: Math.min(stop.from, Math.max(top, stop.to - pageHeight(ui.state))) });
}
