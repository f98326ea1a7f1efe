import type { Board, Problem } from './board.ts';
import { cycleClosingEdges } from './dependencies.ts';
import { openTasks } from './order.ts';
import { isAboutToFinish, isHeld, isOpen, type TaskSummary } from './summary.ts';
import { endsBySubmitting } from './task.ts';

export type TaskLookup = Pick<Board, 'open' | 'unlanded'> & { unreadable: { has: (id: number) => boolean } };

/** A missing task blocks nothing. An unreadable one does, since it may well be unfinished. */
export function blockedBy(task: Pick<TaskSummary, 'dependsOn'>, board: TaskLookup): number[] {
  return task.dependsOn.filter((id) => {
    const dependency = board.open.get(id);
    if (!dependency) return board.unreadable.has(id) || board.unlanded.has(id);
    return endsBySubmitting(dependency) || !isAboutToFinish(dependency);
  });
}

/** Open tasks whose last box was ticked in their files, so that a write is due. */
export function tickedTasks(board: Pick<Board, 'open'>): TaskSummary[] {
  return [...board.open.values()].filter(isAboutToFinish);
}

/** An agent could work on it, leaving aside whether one already does. Only a runner starts a planning task. */
export function isWorkable(task: TaskSummary, board: TaskLookup): boolean {
  const isForAgents = task.assignee === 'ai' && isOpen(task) && !task.isDraft && !task.isSample && !task.plan;
  const isWaiting = task.agentStatus === 'pending' || task.submittedAt !== null || isAboutToFinish(task);
  return isForAgents && !isWaiting && blockedBy(task, board).length === 0;
}

/** It would be handed to the agent of that name, or with no name to any agent. */
export function isReady(task: TaskSummary, board: TaskLookup, agentName?: string): boolean {
  const isFree = task.claimedBy === null || task.claimedBy === agentName;
  return task.agentStatus === 'idle' && isFree && isWorkable(task, board);
}

/** The tasks that an agent may take, in the order they are offered: its own first. */
export function readyTasks(board: Board, agentName?: string): TaskSummary[] {
  const ready = openTasks(board).filter((task) => isReady(task, board, agentName));
  return [...ready.filter((task) => task.claimedBy), ...ready.filter((task) => !task.claimedBy)];
}

/** A reason not to call a board idle: tasks that can't be read, or open ones that wait for each other for ever. */
export function problemHidingWork(board: Board): Problem | undefined {
  const [unreadable] = board.unreadable.values();
  const isDeadlocked = cycleClosingEdges(board.open).length > 0;
  return (
    unreadable ??
    board.problems.find(
      ({ file, field, severity }) =>
        severity === 'error' && (/^tasks(\/\d+)?$/.test(file) || (isDeadlocked && field === 'dependsOn')),
    )
  );
}

/** After this long without a write, the board points out a task that an agent holds. */
const SILENCE_SECONDS = 30 * 60;

/** Another machine's clock may run this far ahead. A later time is a mistake, and says nothing about the agent. */
const CLOCK_SKEW_MS = 2 * 60 * 60 * 1000;

/** When a task that an agent holds was last written to, as far as is known. */
export function silentSince({ recentWrites }: TaskSummary, now: number): string | null {
  return recentWrites?.findLast((time) => Date.parse(time) <= now + CLOCK_SKEW_MS) ?? null;
}

/** An agent holds or runs it, waits for nobody, and has written nothing to it for that long. */
export function isSilent(task: TaskSummary, now: number, seconds: number = SILENCE_SECONDS): boolean {
  if (!isHeld(task) || task.agentStatus === 'pending') return false;
  const since = silentSince(task, now);
  return !since || now - Date.parse(since) >= seconds * 1000;
}
