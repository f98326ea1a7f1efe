import { epicFile } from '../../../model/board.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import type { EpicView } from '../../../model/views.ts';
import { showEpic } from '../../../operations/reading/show.ts';
import { isFresh, markFresh } from '../../state/freshness.ts';
import type { EpicItem } from '../../state/lists.ts';
import { epicsOf } from '../../state/lists.ts';
import { resetSelection, selectedIn } from '../../state/selection.ts';
import { createSlice } from '../../state/slice.ts';
import type { State } from '../../state/state.ts';
import type { Ui } from '../../state/ui.ts';
import type { List } from '../../state/view.ts';
import { type MemberOrder, memberOrder } from './waves.ts';

export type EpicPane = 'epics' | 'members' | 'plan';

type EpicsState = {
  pane: EpicPane;
  /** The selected epic in full, once it has been read. */
  epic: EpicView | undefined;
  /** The first visible line of its plan. */
  top: number;
};

export const epicsState = createSlice<EpicsState>({ pane: 'epics', epic: undefined, top: 0 });

export const EPIC_LIST: List<EpicItem> = {
  name: 'epics',
  items: ({ board }) => epicsOf(board),
  linesPerItem: 3,
  onPoint: (ui) => epicsState.update(ui, { pane: 'epics' }),
  onSelect(ui) {
    epicsState.update(ui, { top: 0 });
    resetSelection(ui, MEMBER_LIST);
  },
};

export const MEMBER_LIST: List<TaskSummary> = {
  name: 'members',
  items: (state) => orderOf(state).tasks,
  onPoint: (ui) => epicsState.update(ui, { pane: 'members' }),
};

export const selectedEpic = (state: State): EpicItem | undefined => selectedIn(state, EPIC_LIST);

export const orderOf = (state: State): MemberOrder => memberOrder(selectedEpic(state), state.board);

export function loadEpic(ui: Ui): void {
  const { board } = ui.state;
  const { epic } = epicsState.of(ui.state);
  const id = selectedEpic(ui.state)?.epic?.id;
  if (!id || (epic?.id === id && isFresh(epic, board))) return;
  const isBroken = board.problems.some(({ file, severity }) => severity === 'error' && file === epicFile(id));
  epicsState.update(ui, { epic: isBroken ? undefined : markFresh(showEpic(board, id), board) });
}
