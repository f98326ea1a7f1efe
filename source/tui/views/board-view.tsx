import { Box } from 'ink';
import type { ReactElement } from 'react';
import { LANE_NAMES, LANES, type Lane } from '../../model/task.ts';
import { ListPanel } from '../components/list-panel.tsx';
import { useDispatch } from '../components/use-dispatch.ts';
import { brokenCardLines, cardLines, epicHeading } from '../content/card.ts';
import { needsBodies } from '../state/filter.ts';
import { type Area, inside, isNarrow } from '../state/layout.ts';
import { type Card, epicsOf, lanesOf } from '../state/lists.ts';
import type { State } from '../state/state.ts';
import { bold, gap, join, type Line, lineWidth, muted } from '../text/line.ts';

type Props = { state: State; area: Area };

const ROOMY_FROM = 18;
const EMPTY: Record<Lane, string> = {
  todo: 'Nothing to do yet.\n\nPress n to add a task.',
  doing: 'Nothing is moving.\n\nAgents take tasks from Todo, or press L on one.',
  done: 'Finished tasks land here.',
};

function emptyText(state: State, lane: Lane): string {
  const query = state.filter.text;
  if (!query) return EMPTY[lane];
  if (needsBodies(query) && !state.bodies) return 'Reading descriptions…';
  const suggestsBody = lane === state.lane && !/[:#]/.test(query);
  return `No task here matches.${suggestsBody ? '\n\nbody:word looks in descriptions.' : ''}`;
}

function laneTabs(state: State): Line[] {
  return LANES.map((lane) => {
    const label = `${LANE_NAMES[lane]} ${lanesOf(state)[lane].length}`;
    return [lane === state.lane ? bold(`[${label}]`, 'accent') : muted(label)];
  });
}

/** With `tabs` it is the only lane on the screen. */
function LanePanel({ state, area, lane, tabs }: Props & { lane: Lane; tabs?: Line[] }): ReactElement {
  const dispatch = useDispatch();
  const strip = (count?: number): Line => join(tabs?.slice(0, count) ?? [], gap(2));
  const pickTab = (x: number): void =>
    dispatch((ui) => ui.update({ lane: LANES.find((_, index) => x <= lineWidth(strip(index + 1))) ?? lane }));
  const width = inside(area).width;
  const spacing: Line[] = area.height >= ROOMY_FROM ? [[]] : [];
  const epicIdOf = (card: Card | undefined): string | undefined =>
    card && !('problem' in card) ? (card.epicId ?? '') : undefined;
  const lead = (card: Card, previous: Card | undefined): Line[] => {
    const startsEpic = lane !== 'done' && state.board.epics.size > 0 && epicIdOf(card) !== epicIdOf(previous);
    const epic = startsEpic ? epicsOf(state.board).find(({ id }) => id === epicIdOf(card)) : undefined;
    return [...(previous ? spacing : []), ...(epic ? [epicHeading(epic, width)] : [])];
  };
  return (
    <ListPanel
      state={state}
      list={lane}
      items={lanesOf(state)[lane]}
      area={area}
      name={LANE_NAMES[lane]}
      title={tabs && strip()}
      onTitleClick={tabs && pickTab}
      empty={emptyText(state, lane)}
      lead={lead}
      lines={(card, isSelected) =>
        'problem' in card ? brokenCardLines(card, width) : cardLines(card, state, width, isSelected)
      }
    />
  );
}

export function BoardView({ state, area }: Props): ReactElement {
  if (isNarrow(area)) {
    return <LanePanel key={state.lane} state={state} area={area} lane={state.lane} tabs={laneTabs(state)} />;
  }
  return (
    <Box>
      {LANES.map((lane, index) => (
        <LanePanel
          key={lane}
          state={state}
          lane={lane}
          area={{ ...area, width: Math.floor((area.width + 2 - index) / 3) }}
        />
      ))}
    </Box>
  );
}
