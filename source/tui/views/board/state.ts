import { type Board, type Problem, taskFile } from '../../../model/board.ts';
import { type Bodies, matchingTasks } from '../../../model/filter.ts';
import { doneTasks } from '../../../model/order.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { LANES, type Lane } from '../../../model/task.ts';
import { resetSelection, selectedIn, selectId } from '../../state/focus.ts';
import { openOf } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import { createSlice, type ItemId, type List, type State, type Ui } from '../../state/state.ts';

export type BrokenCard = { id: ItemId; problem: Problem };

export type Card = TaskSummary | BrokenCard;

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

export const lanesOf = (state: State): Record<Lane, Card[]> =>
  lanesFor(state.board, state.filter.text, state.bodies, state.me);

export const boardState = createSlice<{ lane: Lane }>({ lane: 'todo' });

const laneList = (lane: Lane): List<Card> => ({
  name: lane,
  items: (state) => lanesOf(state)[lane],
  linesPerItem: 4,
  onPoint: (ui) => boardState.update(ui, { lane }),
});

export const LANE_LISTS = { todo: laneList('todo'), doing: laneList('doing'), done: laneList('done') };

export const laneOf = (state: State): Lane => boardState.of(state).lane;
export const selectedCardId = (state: State): ItemId | undefined => selectedIn(state, LANE_LISTS[laneOf(state)])?.id;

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
  // On an empty board, Todo says how to begin.
  const fallback = ui.state.filter.text ? current : 'todo';
  boardState.update(ui, { lane: [current, ...LANES].find((lane) => lanes[lane].length > 0) ?? fallback });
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
