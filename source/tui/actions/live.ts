// Keeps the state in step with the files.

import type { Board } from '../../model/board.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { viewOf } from '../state/focus.ts';
import { selectedIndex, selectIndex } from '../state/selection.ts';
import type { Team } from '../state/team.ts';
import type { Ui } from '../state/ui.ts';

function pinSelections(ui: Ui): void {
  for (const { list } of viewOf(ui.state).panes) {
    if (list) ui.update(selectIndex(ui.state, list, selectedIndex(ui.state, list)));
  }
}

export function showTeam(ui: Ui, changes: Partial<Team>): void {
  pinSelections(ui);
  const before = ui.state;
  ui.update({ team: { ...before.team, ...changes } });
  for (const view of before.views) view.onTeamChange?.(ui, before);
}

/** Shows a newer board. Each selection stays on its item. */
export function showBoard(ui: Ui, board: Board): void {
  if (board === ui.state.board) return;
  pinSelections(ui);
  const before = ui.state;
  // A card that went into or out of the archive can no longer be seen, so it loses its mark.
  const stays = (id: number): boolean => board.tasks.get(id)?.archivedAt === before.board.tasks.get(id)?.archivedAt;
  ui.update({ board, marked: new Set([...before.marked].filter(stays)), now: Date.now() });
  for (const view of before.views) view.onBoardChange?.(ui, before);
}

/** After the person's own change, without waiting for the file event. Naming its tasks spares a look at every file. */
export async function refreshBoard(ui: Ui, taskIds?: number[]): Promise<void> {
  if (!ui.session) return;
  const changedFolders = taskIds && new Set(taskIds.map((id) => `tasks/${id}`));
  ui.latestBoard = await readBoard(ui.session.root, { changedFolders, savesRarely: true });
  showBoard(ui, ui.latestBoard);
}
