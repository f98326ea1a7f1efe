import { Box } from 'ink';
import type { ReactElement } from 'react';
import { ListPanel } from '../../components/list-panel.tsx';
import { panelTitle } from '../../components/panel.tsx';
import { quiet } from '../../content/badges.ts';
import { inside } from '../../state/layout.ts';
import type { State, Ui, View, ViewProps } from '../../state/state.ts';
import { agentsOf } from '../../state/team.ts';
import { bold, gap, join, type Line, muted } from '../../text/line.ts';
import { AGENTS, AGENTS_KEYS, TRANSCRIPT } from './keys.ts';
import { rowDrawer } from './rows.ts';
import { AGENT_LIST, agentsLayout, agentsState, followLiveWork } from './state.ts';
import { followRunners, refreshCost } from './team/news.ts';
import { costToday, hasRunner, headcount, isPaused } from './team/state.ts';
import { loadTranscript, NO_TRANSCRIPT, transcriptState } from './transcript/state.ts';
import { TranscriptPane, transcriptSearch } from './transcript/transcript-pane.tsx';

const NO_TEAM = `No agent is at work.

Press T to start a team. Each task gets a git worktree, and lands when it has passed your check and your review.`;
const IDLE_TEAM = 'The team waits for a task that is ready.\n\nPress n to add one.';

function standing(state: State): Line {
  if (isPaused(state)) return [bold('paused', 'attention')];
  if (!hasRunner(state)) return quiet(AGENT_LIST.items(state).length > 0 ? 'no team' : '');
  return [muted(agentsOf(state.team).length > 0 ? `${headcount(state)} at work` : 'waiting for work')];
}

function AgentsView({ state, area }: ViewProps): ReactElement {
  const items = AGENT_LIST.items(state);
  const layout = items.length > 0 ? agentsLayout(state) : { list: area, transcript: undefined };
  const draw = rowDrawer(items, state, inside(area).width);
  const cost = costToday(state);
  return (
    <Box flexDirection="column">
      {layout.list && (
        <ListPanel
          state={state}
          list={AGENT_LIST}
          area={layout.list}
          name="Agents"
          title={join([panelTitle('Agents', !agentsState.of(state).isReading), standing(state)], gap(1))}
          aside={quiet(cost && `${cost} today`)}
          empty={hasRunner(state) ? IDLE_TEAM : NO_TEAM}
          lines={(item) => [draw(item)]}
        />
      )}
      {layout.transcript && <TranscriptPane state={state} area={layout.transcript} />}
    </Box>
  );
}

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
