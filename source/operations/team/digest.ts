// What the agents have done since some time, and what that cost.
import type { Board } from '../../model/board.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Run, Task } from '../../model/task.ts';
import { costOf, type Digest, doneSince, failedSince, runsSince, waitingNow } from '../../model/team/digest.ts';
import { formatTime, parseTime } from '../../model/time.ts';
import { readLocal, saveLocal } from '../../store/local/local-state.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { readLocalWork } from './local.ts';

const LAST_SEEN = 'last-seen';

/** Kept for as long as the summary is, so that a live board reads only the files that changed. */
const knownRuns = new WeakMap<TaskSummary, Run[]>();

export function readRunsSince(board: Board, since: string): Run[] {
  const tasks: Array<Pick<Task, 'runs'>> = [];
  for (const task of board.tasks.values()) {
    if (!task.lastRunAt || task.lastRunAt < since) continue;
    const runs = knownRuns.get(task) ?? taskIfReadable(board.root, task.id)?.runs ?? [];
    knownRuns.set(task, runs);
    tasks.push({ runs });
  }
  return runsSince(tasks, since);
}

export function readDigest(board: Board, since: string): Digest {
  const { root } = board;
  const local = readLocalWork(board);
  const agents = local.runners.flatMap((runner) => runner.agents);
  const open = [...board.open.values()];
  const tried = open
    .filter(({ startedAt, lastRunAt, updatedAt }) => (startedAt || lastRunAt) && (updatedAt ?? '') >= since)
    .flatMap(({ id }) => taskIfReadable(root, id) ?? []);
  return {
    since,
    ...doneSince([...board.tasks.values()], since),
    failed: failedSince(tried, since),
    waiting: waitingNow(board, local),
    costUsd: costOf(readRunsSince(board, since), agents),
  };
}

/** When the interactive board was last open in this clone. */
export const lastSeen = (root: string): string | undefined => parseTime(readLocal(root, LAST_SEEN)?.toString() ?? '');
export const markSeen = (root: string): void => void saveLocal(root, LAST_SEEN, formatTime());

/** After a pull, thousands of tasks may be new here. The latest tell whether agents were at work. */
const MOST_READ = 50;

/** Undefined unless agents have worked since then. What people did alone is in Activity. */
export function readAbsence(board: Board, since: string): Digest | undefined {
  const digest = readDigest(board, since);
  const isByAgent = ({ id }: { id: number }): boolean =>
    taskIfReadable(board.root, id)?.history.some(({ actor, at }) => actor === 'ai' && at >= since) ?? false;
  const done = [...digest.finished, ...digest.landed].slice(-MOST_READ);
  return digest.failed.length > 0 || readRunsSince(board, since).length > 0 || done.some(isByAgent)
    ? digest
    : undefined;
}
