import { Box } from 'ink';
import type { ReactElement } from 'react';
import { ListPanel } from '../../components/list-panel.tsx';
import { panelTitle } from '../../components/panel.tsx';
import { quiet } from '../../content/badges.ts';
import { inside } from '../../state/layout.ts';
import type { State } from '../../state/state.ts';
import { agentsOf } from '../../state/team.ts';
import type { ViewProps } from '../../state/view.ts';
import { bold, gap, join, type Line, muted } from '../../text/line.ts';
import { rowDrawer } from './rows.ts';
import { AGENT_LIST, agentsLayout, agentsState } from './state.ts';
import { costToday, hasRunner, headcount, isPaused } from './team/state.ts';
import { TranscriptPane } from './transcript/transcript-pane.tsx';

const NO_TEAM = `No agent is at work.

Press T to start a team. Each task gets a git worktree, and lands when it has passed your check and your review.`;
const IDLE_TEAM = 'The team waits for a task that is ready.\n\nPress n to add one.';

function standing(state: State): Line {
  if (isPaused(state)) return [bold('paused', 'attention')];
  if (!hasRunner(state)) return quiet(AGENT_LIST.items(state).length > 0 ? 'no team' : '');
  return [muted(agentsOf(state.team).length > 0 ? `${headcount(state)} at work` : 'waiting for work')];
}

export function AgentsView({ state, area }: ViewProps): ReactElement {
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
