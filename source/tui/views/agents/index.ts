import type { Ui } from '../../state/ui.ts';
import type { View } from '../../state/view.ts';
import { AgentsView } from './agents-view.tsx';
import { AGENTS, AGENTS_KEYS, TRANSCRIPT } from './keys.ts';
import { agentsState, followLiveWork } from './state.ts';
import { followRunners, refreshCost } from './team/news.ts';
import { headcount } from './team/state.ts';
import { loadTranscript } from './transcript/following.ts';
import { transcriptSearch } from './transcript/reading.ts';
import { NO_TRANSCRIPT, transcriptState } from './transcript/state.ts';

function goBack(ui: Ui): boolean {
  if (!agentsState.of(ui.state).isReading) return false;
  if (!transcriptSearch.clear(ui)) agentsState.update(ui, { isReading: false });
  return true;
}

export const agentsView: View = {
  name: 'agents',
  tab: 'Agents',
  isForAgents: true,
  tabNote: headcount,
  Component: AgentsView,
  panes: [AGENTS, TRANSCRIPT, transcriptSearch.field],
  focus(state) {
    if (!agentsState.of(state).isReading) return AGENTS;
    return transcriptState.of(state).isSearching ? transcriptSearch.field : TRANSCRIPT;
  },
  keys: AGENTS_KEYS,
  detailBeside: 'never',
  load(ui) {
    followLiveWork(ui);
    return loadTranscript(ui);
  },
  goBack,
  onOpenBoard: (ui) => void setImmediate(refreshCost, ui),
  onSwitchView(ui) {
    // A diff is opened from a row, and Esc returns to that one.
    const hasPicked = ui.state.view === 'review' || (ui.state.view === 'agents' && agentsState.of(ui.state).hasPicked);
    agentsState.update(ui, { isReading: false, hasPicked, now: Date.now() });
    transcriptState.update(ui, NO_TRANSCRIPT);
  },
  onBoardChange: refreshCost,
  onTeamChange: followRunners,
};
