// Reads what the screen shows and the board's summaries lack.

import { type Bodies, needsBodies } from '../../model/filter.ts';
import { readBodies } from '../../operations/reading/search.ts';
import { attachmentsOf, showTask } from '../../operations/reading/show.ts';
import { startJob } from '../jobs/background.ts';
import { selectedTask, viewOf } from '../state/focus.ts';
import { panesOf } from '../state/layout.ts';
import { isFresh, markFresh } from '../state/remember.ts';
import type { Ui } from '../state/state.ts';
import { setFilter } from './navigation.ts';

function loadBodies(ui: Ui): void {
  const { board, filter, bodies: known } = ui.state;
  if (!needsBodies(filter.text)) {
    if (known) ui.update({ bodies: undefined });
  } else if (!isFresh(known, board)) {
    const show = (bodies: Bodies): void => {
      ui.update({ bodies: markFresh(bodies, board) });
      if (ui.state.isFiltering) setFilter(ui, ui.state.filter);
    };
    startJob(ui, 'Reading descriptions', () => readBodies(board, known), show);
  }
}

export async function loadSelectedTask(ui: Ui): Promise<void> {
  const { board, loaded } = ui.state;
  const id = selectedTask(ui.state)?.id;
  if (!id || (loaded?.task.id === id && isFresh(loaded, board))) return;
  const task = await showTask(board.root, id);
  const attachments = attachmentsOf(board.root, id).map(({ name }) => name);
  ui.update({ loaded: markFresh({ task, attachments }, board) });
}

export async function loadVisible(ui: Ui): Promise<void> {
  await viewOf(ui.state).load?.(ui);
  loadBodies(ui);
  if (panesOf(ui.state).detail) await loadSelectedTask(ui);
}
