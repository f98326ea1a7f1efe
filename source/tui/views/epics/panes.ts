import type { Ui } from '../../state/ui.ts';
import type { Pane } from '../../state/view.ts';
import type { Mouse } from '../../terminal/parse-input.ts';
import { wheelLines, wheelTurn } from '../../terminal/parse-input.ts';
import { scrollPlan } from './layout.ts';
import type { EpicPane } from './state.ts';
import { EPIC_LIST, epicsState, MEMBER_LIST, orderOf } from './state.ts';

export const EPICS: Pane = {
  name: 'epics',
  keySets: ['navigation'],
  list: EPIC_LIST,
  isOutermost: true,
  open: (ui) => epicsState.update(ui, { pane: 'members' }),
};
export const MEMBERS: Pane = {
  name: 'members',
  keySets: ['navigation', 'task', 'cards'],
  list: MEMBER_LIST,
  peersOf: (state, id) =>
    orderOf(state)
      .groups.get(id)
      ?.tasks.map((task) => task.id),
};
export const PLAN: Pane = {
  name: 'plan',
  keySets: ['navigation'],
  list: EPIC_LIST,
  showsItem: true,
  scroll: scrollPlan,
};

const LEFT_TO_RIGHT: EpicPane[] = ['epics', 'members', 'plan'];

export function stepPane(ui: Ui, key: string): void {
  const index = LEFT_TO_RIGHT.indexOf(epicsState.of(ui.state).pane);
  const pane = LEFT_TO_RIGHT[index + (key === 'l' || key === 'right' ? 1 : -1)];
  if (pane) epicsState.update(ui, { pane });
}

export function pointAtPlan(ui: Ui, mouse: Mouse): void {
  if (wheelTurn(mouse)) {
    scrollPlan(ui, wheelLines(mouse));
  } else {
    epicsState.update(ui, { pane: 'plan' });
    ui.update({ opened: [] });
  }
}
