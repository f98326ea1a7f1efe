import type { Board, Problem } from '../../../model/board.ts';
import { taskFile } from '../../../model/board.ts';
import type { Bodies } from '../../../model/filter.ts';
import { matchingTasks } from '../../../model/filter.ts';
import { doneTasks } from '../../../model/order.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import type { Lane } from '../../../model/task.ts';
import { openOf } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import { selectedIn } from '../../state/selection.ts';
import { createSlice } from '../../state/slice.ts';
import type { ItemId, State } from '../../state/state.ts';
import type { List } from '../../state/view.ts';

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
