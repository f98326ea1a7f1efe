// The lists that the views show, each worked out once for a board.
import { type Board, type Problem, taskFile } from '../../model/board.ts';
import type { EpicSummary } from '../../model/epic.ts';
import { doneTasks, groupByEpic, openTasks } from '../../model/order.ts';
import { isSilent, readyTasks } from '../../model/readiness.ts';
import { isOpen, type TaskSummary } from '../../model/summary.ts';
import type { Lane } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { type Counts, countTasks } from '../../model/views.ts';
import type { Bodies } from '../../operations/reading/bodies.ts';
import { filterTasks } from './filter.ts';
import { rememberLast } from './remember.ts';
import type { ItemId, State } from './state.ts';

export type BrokenCard = { id: ItemId; problem: Problem };
export type Card = TaskSummary | BrokenCard;
export type InboxItem = { id: number; kind: 'question' | 'review' | 'silent'; task: TaskSummary; since: string | null };

/** `epic` is undefined for the tasks that have none. `members` has the open ones in order, then the Done ones. */
export type EpicItem = { id: string; epic: EpicSummary | undefined; members: TaskSummary[]; counts: Counts };

const NO_EPIC = '';
const openOf = rememberLast(openTasks);
const doneOf = rememberLast(doneTasks);

export const nextTaskId = rememberLast((board: Board): number | undefined => readyTasks(board)[0]?.id);
export const samplesOf = rememberLast((board: Board) => [...board.tasks.values()].filter((task) => task.isSample));

export const runningCount = rememberLast(
  (board: Board): number => openOf(board).filter((task) => task.agentStatus === 'running').length,
);

function brokenCards(board: Board): BrokenCard[] {
  const tasks = [...board.unreadable].map(([id, problem]) => ({ id, problem }));
  const taskFiles = new Set([...board.unreadable.keys()].map(taskFile));
  const others = board.problems.filter(
    ({ severity, file, field }) => severity === 'error' && !taskFiles.has(file) && field !== 'acceptance',
  );
  return [...tasks, ...others.map((problem) => ({ id: `${problem.file}:${problem.line}`, problem }))];
}

const lanesFor = rememberLast((board: Board, query: string, bodies?: Bodies): Record<Lane, Card[]> => {
  const open = filterTasks(openOf(board), query, board, bodies);
  return {
    todo: [...(query.trim() ? [] : brokenCards(board)), ...open.filter((task) => task.taskStatus === 'todo')],
    doing: open.filter((task) => task.taskStatus === 'doing'),
    done: filterTasks(doneOf(board), query, board, bodies),
  };
});

export const lanesOf = (state: State): Record<Lane, Card[]> => lanesFor(state.board, state.filter.text, state.bodies);

const archiveFor = rememberLast((board: Board, query: string, bodies?: Bodies): TaskSummary[] => {
  const archived = [...board.tasks.values()].filter((task) => task.archivedAt);
  return filterTasks(archived, query, board, bodies).sort(
    (a, b) => compareText(b.archivedAt, a.archivedAt) || b.id - a.id,
  );
});

export const archiveOf = (state: State): TaskSummary[] => archiveFor(state.board, state.filter.text, state.bodies);

const inboxFor = rememberLast((board: Board, now: number, answeredId: number | undefined): InboxItem[] => {
  const open = openOf(board);
  const items = (
    kind: InboxItem['kind'],
    tasks: TaskSummary[],
    key: 'askedAt' | 'submittedAt' | 'updatedAt',
  ): InboxItem[] =>
    tasks
      .map((task): InboxItem => ({ id: task.id, kind, task, since: task[key] }))
      .sort((a, b) => compareText(a.since, b.since) || a.id - b.id);
  // A question stays while its answer is being typed, even if it has been withdrawn.
  const answered = answeredId === undefined ? undefined : board.tasks.get(answeredId);
  const others = open.filter((task) => task !== answered);
  const asking = [...others.filter((task) => task.agentStatus === 'pending'), ...(answered ? [answered] : [])];
  const submitted = others.filter((task) => task.submittedAt);
  const silent = others.filter((task) => isSilent(task, now));
  return [
    ...items('question', asking, 'askedAt'),
    ...items('review', submitted, 'submittedAt'),
    ...items('silent', silent, 'updatedAt'),
  ];
});

export const inboxOf = (state: State): InboxItem[] => inboxFor(state.board, state.now, state.answering?.id);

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
