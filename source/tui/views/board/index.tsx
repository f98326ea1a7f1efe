import { Box } from 'ink';
import type { ReactElement } from 'react';
import { type Board, taskFile } from '../../../model/board.ts';
import { type Bodies, matchingTasks, needsBodies } from '../../../model/filter.ts';
import { doneTasks } from '../../../model/order.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { LANE_NAMES, LANES, type Lane } from '../../../model/task.ts';
import { useDispatch } from '../../components/lines.tsx';
import { ListPanel } from '../../components/list-panel.tsx';
import { bind } from '../../keys/binding.ts';
import { resetSelection, selectedIn, selectId } from '../../state/focus.ts';
import { inside, isNarrow } from '../../state/layout.ts';
import { epicsOf, isPersonal, openOf } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import {
  createSlice,
  type ItemId,
  type List,
  type Pane,
  type State,
  type Ui,
  type View,
  type ViewProps,
} from '../../state/state.ts';
import { bold, gap, join, type Line, lineWidth, muted } from '../../text/line.ts';
import { type BrokenCard, brokenCardLines, cardLines, epicHeading } from './card.ts';

type Card = TaskSummary | BrokenCard;

const doneOf = rememberLast(doneTasks);

function brokenCards(board: Board): BrokenCard[] {
  const tasks = [...board.unreadable].map(([id, problem]) => ({ id, problem }));
  const taskFiles = new Set([...board.unreadable.keys()].map(taskFile));
  const others = board.problems.filter(
    ({ severity, file, field }) => severity === 'error' && !taskFiles.has(file) && field !== 'acceptance',
  );
  return [...tasks, ...others.map((problem) => ({ id: `${problem.file}:${problem.line}`, problem }))];
}

const lanesFor = rememberLast((board: Board, query: string, bodies?: Bodies, me?: string): Record<Lane, Card[]> => {
  const open = matchingTasks(openOf(board), { query, bodies, me }, board);
  return {
    todo: [...(query.trim() ? [] : brokenCards(board)), ...open.filter((task) => task.taskStatus === 'todo')],
    doing: open.filter((task) => task.taskStatus === 'doing'),
    done: matchingTasks(doneOf(board), { query, bodies, me }, board),
  };
});

const lanesOf = (state: State): Record<Lane, Card[]> =>
  lanesFor(state.board, state.filter.text, state.bodies, state.me);

const boardState = createSlice<{ lane: Lane }>({ lane: 'todo' });

const laneList = (lane: Lane): List<Card> => ({
  name: lane,
  items: (state) => lanesOf(state)[lane],
  linesPerItem: 4,
  onPoint: (ui) => boardState.update(ui, { lane }),
});

const LANE_LISTS = { todo: laneList('todo'), doing: laneList('doing'), done: laneList('done') };

const laneOf = (state: State): Lane => boardState.of(state).lane;
const selectedCardId = (state: State): ItemId | undefined => selectedIn(state, LANE_LISTS[laneOf(state)])?.id;

/** Selects the card in whichever lane has it. */
function selectCard(ui: Ui, id: ItemId | undefined): void {
  const lanes = lanesOf(ui.state);
  const lane = LANES.find((each) => lanes[each].some((card) => card.id === id));
  if (!lane || id === undefined) return;
  boardState.update(ui, { lane });
  ui.update(selectId(ui.state, LANE_LISTS[lane], id));
}

function leaveEmptyLane(ui: Ui): void {
  const lanes = lanesOf(ui.state);
  const current = laneOf(ui.state);
  // On an empty board, Todo says how to begin.
  const fallback = ui.state.filter.text ? current : 'todo';
  boardState.update(ui, { lane: [current, ...LANES].find((lane) => lanes[lane].length > 0) ?? fallback });
}

/** The selection stays on its card while that matches, and otherwise goes to the first one that does. */
function followFilter(ui: Ui, before: State): void {
  const id = selectedCardId(before);
  for (const lane of LANES) resetSelection(ui, LANE_LISTS[lane]);
  leaveEmptyLane(ui);
  selectCard(ui, id);
}

function stepLane(ui: Ui, key: string): void {
  const lane = LANES[LANES.indexOf(laneOf(ui.state)) + (key === 'l' || key === 'right' ? 1 : -1)];
  if (lane) boardState.update(ui, { lane });
}

const ROOMY_FROM = 18;
const FIRST_STEPS = 'Nothing to do yet.\n\nPress P, and an agent plans your goal.\n\nOr n adds a task.';
/** The second text is for a person's own board. */
const EMPTY: Record<Lane, string[]> = {
  todo: ['Nothing to do.\n\nP plans a goal, and n adds a task.', 'Nothing to do.\n\nn adds a task.'],
  doing: [
    'Nothing is moving.\n\nAgents take tasks from Todo, or press L on one.',
    'Nothing is moving.\n\nL moves a task here.',
  ],
  done: ['Finished tasks go here.'],
};

function emptyText(state: State, lane: Lane): string {
  const query = state.filter.text;
  if (!query && lane === 'todo' && state.board.open.size === 0) return FIRST_STEPS;
  if (!query) return EMPTY[lane].at(isPersonal(state) ? -1 : 0) ?? '';
  if (needsBodies(query) && !state.bodies) return 'Reading descriptions…';
  const suggestsBody = lane === laneOf(state) && !/[:#]/.test(query);
  return `No task here matches.${suggestsBody ? '\n\nbody:word looks in descriptions.' : ''}`;
}

function laneTabs(state: State): Line[] {
  return LANES.map((lane) => {
    const label = `${LANE_NAMES[lane]} ${lanesOf(state)[lane].length}`;
    return [lane === laneOf(state) ? bold(`[${label}]`, 'accent') : muted(label)];
  });
}

/** With `tabs` it is the only lane on the screen. */
function LanePanel({ state, area, lane, tabs }: ViewProps & { lane: Lane; tabs?: Line[] }): ReactElement {
  const dispatch = useDispatch();
  const strip = (count?: number): Line => join(tabs?.slice(0, count) ?? [], gap(2));
  const pickTab = (x: number): void =>
    dispatch((ui) =>
      boardState.update(ui, { lane: LANES.find((_, index) => x <= lineWidth(strip(index + 1))) ?? lane }),
    );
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
      list={LANE_LISTS[lane]}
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

function BoardView({ state, area }: ViewProps): ReactElement {
  if (isNarrow(area)) {
    return <LanePanel key={laneOf(state)} state={state} area={area} lane={laneOf(state)} tabs={laneTabs(state)} />;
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
