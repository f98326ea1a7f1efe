// What several views need to know of a board, each worked out once.
import type { Board, EpicSummary } from '../../model/board.ts';
import { groupByEpic, openTasks } from '../../model/order.ts';
import { readyTasks } from '../../model/readiness.ts';
import { isHeld, isOpen, type TaskSummary } from '../../model/summary.ts';
import { type Counts, countTasks } from '../../model/views.ts';
import { type Local, stageOf } from '../../model/work/stage.ts';
import { rememberLast } from './remember.ts';
import type { State } from './state.ts';

/** `epic` is undefined for the tasks that have none. `members` has the open ones in order, then the Done ones. */
export type EpicItem = { id: string; epic: EpicSummary | undefined; members: TaskSummary[]; counts: Counts };

const NO_EPIC = '';
export const openOf = rememberLast(openTasks);

export const nextReadyId = rememberLast((board: Board): number | undefined => readyTasks(board)[0]?.id);
const samplesOf = rememberLast((board: Board) => [...board.tasks.values()].filter((task) => task.isSample));

export const runningCount = rememberLast(
  (board: Board, local: Local): number =>
    openOf(board).filter((task) => task.agentStatus === 'running' && stageOf(task, board, local) !== 'interrupted')
      .length,
);

export const epicsOf = rememberLast((board: Board): EpicItem[] =>
  [...groupByEpic(board, board.tasks.values())]
    .map(([id, tasks]) => ({
      id: id ?? NO_EPIC,
      epic: id === null ? undefined : board.epics.get(id),
      members: [...tasks.filter(isOpen), ...tasks.filter((task) => !isOpen(task) && !task.archivedAt)],
      counts: countTasks(tasks),
    }))
    .filter(({ epic, members }) => epic || members.length > 0),
);

const hasTracesOfAgents = rememberLast((board: Board): boolean =>
  [...board.tasks.values()].some((task) => !task.isSample && (task.hasMetAgent || isHeld(task) || task.branch)),
);

/** Until a board has met an agent, it doesn't talk of them. Their keys work all the same. */
export const isPersonal = ({ board, team }: Pick<State, 'board' | 'team'>): boolean =>
  team.runners.length === 0 && !hasTracesOfAgents(board);

export type GuideStep = 'move' | 'answer' | 'finished';

/** How far the first-run guide has come. This is read from its sample cards, so the guide carries on after a restart. */
export function guideStep(board: Board): GuideStep | undefined {
  const samples = samplesOf(board).filter((task) => !task.archivedAt);
  if (samples.length === 0) return undefined;
  const toMove = samples.filter((task) => task.agentStatus !== 'pending' && task.answerMarks.length === 0);
  if (toMove.some((task) => task.taskStatus === 'todo')) return 'move';
  return samples.some((task) => task.agentStatus === 'pending') ? 'answer' : 'finished';
}
