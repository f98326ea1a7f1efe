import { LANES } from '../../../model/task.ts';
import { resetSelection, selectId } from '../../state/selection.ts';
import type { ItemId, State } from '../../state/state.ts';
import type { Ui } from '../../state/ui.ts';
import { boardState, LANE_LISTS, laneOf, lanesOf, selectedCardId } from './state.ts';

/** Selects the card in whichever lane has it. */
export function selectCard(ui: Ui, id: ItemId | undefined): void {
  const lanes = lanesOf(ui.state);
  const lane = LANES.find((each) => lanes[each].some((card) => card.id === id));
  if (!lane || id === undefined) return;
  boardState.update(ui, { lane });
  ui.update(selectId(ui.state, LANE_LISTS[lane], id));
}

export function leaveEmptyLane(ui: Ui): void {
  const lanes = lanesOf(ui.state);
  const current = laneOf(ui.state);
  boardState.update(ui, { lane: [current, ...LANES].find((lane) => lanes[lane].length > 0) ?? current });
}

/** The selection stays on its card while that matches, and otherwise goes to the first one that does. */
export function followFilter(ui: Ui, before: State): void {
  const id = selectedCardId(before);
  for (const lane of LANES) resetSelection(ui, LANE_LISTS[lane]);
  leaveEmptyLane(ui);
  selectCard(ui, id);
}

export function stepLane(ui: Ui, key: string): void {
  const lane = LANES[LANES.indexOf(laneOf(ui.state)) + (key === 'l' || key === 'right' ? 1 : -1)];
  if (lane) boardState.update(ui, { lane });
}
