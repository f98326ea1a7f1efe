import { selectId } from '../../state/selection.ts';
import type { View } from '../../state/view.ts';
import { EpicsView } from './epics-view.tsx';
import { EPIC_KEYS } from './keys.ts';
import { EPICS, MEMBERS, PLAN } from './panes.ts';
import { epicsState, loadEpic, MEMBER_LIST, selectedEpic } from './state.ts';

export const epicsView: View = {
  name: 'epics',
  tab: 'Epics',
  Component: EpicsView,
  panes: [EPICS, MEMBERS, PLAN],
  focus: (state) => ({ epics: EPICS, members: MEMBERS, plan: PLAN })[epicsState.of(state).pane],
  keys: EPIC_KEYS,
  epicId: (state) => selectedEpic(state)?.epic?.id,
  load: loadEpic,
  goBack(ui) {
    const { pane } = epicsState.of(ui.state);
    epicsState.update(ui, { pane: 'epics' });
    return pane !== 'epics';
  },
  onSwitchView: (ui) => epicsState.update(ui, { pane: 'epics', top: 0 }),
  revealTask(ui, id) {
    if (ui.state.view === 'epics') ui.update(selectId(ui.state, MEMBER_LIST, id));
  },
};
