import type { Ui } from '../../state/ui.ts';
import type { View } from '../../state/view.ts';
import { AgentsView } from './agents-view.tsx';
import { AGENTS, AGENTS_KEYS, SEARCH, TRANSCRIPT } from './keys.ts';
import { agentsState } from './state.ts';
import { followRunners, refreshCost } from './team/news.ts';
import { headcount } from './team/state.ts';
import { loadTranscript } from './transcript/following.ts';
import { clearSearch } from './transcript/reading.ts';
import { NO_TRANSCRIPT, transcriptState } from './transcript/state.ts';

function goBack(ui: Ui): boolean {
  if (!agentsState.of(ui.state).isReading) return false;
  if (transcriptState.of(ui.state).search.text) clearSearch(ui);
  else agentsState.update(ui, { isReading: false });
  return true;
}

export const agentsView: View = {
  name: 'agents',
  tab: 'Agents',
  tabNote: headcount,
  Component: AgentsView,
  panes: [AGENTS, TRANSCRIPT, SEARCH],
  focus(state) {
    if (!agentsState.of(state).isReading) return AGENTS;
    return transcriptState.of(state).isSearching ? SEARCH : TRANSCRIPT;
  },
  keys: AGENTS_KEYS,
  detailBeside: 'never',
  load: loadTranscript,
  goBack,
  onOpenBoard: (ui) => void setImmediate(refreshCost, ui),
  onSwitchView(ui) {
    agentsState.update(ui, { isReading: false, now: Date.now() });
    transcriptState.update(ui, NO_TRANSCRIPT);
  },
  onBoardChange: refreshCost,
  onTeamChange: followRunners,
};
