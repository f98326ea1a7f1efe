import type { Lane } from '../../../model/task.ts';
import { bind } from '../../keys/binding.ts';
import type { Pane, View } from '../../state/view.ts';
import { followFilter, leaveEmptyLane, selectCard, stepLane } from './actions.ts';
import { BoardView } from './board-view.tsx';
import { LANE_LISTS, laneOf, selectedCardId } from './state.ts';

const lanePane = (lane: Lane): Pane => ({
  name: lane,
  keySets: ['navigation', 'task', 'cards'],
  list: LANE_LISTS[lane],
  isOutermost: true,
});

const panes: View['panes'] = [lanePane('todo'), lanePane('doing'), lanePane('done')];

export const boardView: View = {
  name: 'board',
  tab: 'Board',
  Component: BoardView,
  panes,
  focus: (state) => panes.find(({ name }) => name === laneOf(state)),
  keys: {
    title: 'Board',
    bindings: [
      bind('h l left right', panes, 'The lane on the left or right', stepLane, { brief: ['h/l', 'Another lane'] }),
    ],
  },
  detailBeside: 'always',
  isFiltered: true,
  onOpenBoard: leaveEmptyLane,
  // The selection follows its card into another lane.
  onBoardChange: (ui, before) => selectCard(ui, selectedCardId(before)),
  onFilterChange: followFilter,
  revealTask: selectCard,
};
