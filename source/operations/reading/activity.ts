import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Board } from '../../model/board.ts';
import { entryTest, type TaskFilter } from '../../model/filter.ts';
import { isOwnEntry } from '../../model/people.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { HistoryEntry } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';

/** `id` names the entry, and stays the same from one reading to the next. */
export type ActivityEntry = HistoryEntry & { id: string; taskId: number; title: string };

/** What the last call read, by task and content hash, so that a live update parses only the files that changed. */
let lastRead = new Map<string, ActivityEntry[]>();

function entriesOf(root: string, { id, title }: TaskSummary): ActivityEntry[] {
  const history = taskIfReadable(root, id)?.history ?? [];
  return history.map((entry, index) => ({ ...entry, id: `${id}:${index}`, taskId: id, title })).reverse();
}

/** Yields after each file that it has had to parse. */
function* newestEntries(
  board: Board,
  count: number,
  keeps: (entry: ActivityEntry) => boolean,
): Generator<void, ActivityEntry[]> {
  const latestTasks = [...board.tasks.values()]
    .filter((task) => task.updatedAt)
    .sort((left, right) => compareText(right.updatedAt, left.updatedAt) || right.id - left.id);
  const [known, read] = [lastRead, new Map<string, ActivityEntry[]>()];
  let newest: ActivityEntry[] = [];
  for (const task of latestTasks) {
    const oldest = newest[count - 1];
    if (oldest && compareText(task.updatedAt, oldest.at) <= 0) break;
    const key = `${task.id} ${board.hashOf(task.id)}`;
    const entries = known.get(key) ?? entriesOf(board.root, task);
    read.set(key, entries);
    const kept = entries.filter(keeps);
    if (kept.length > 0)
      newest = [...newest, ...kept].sort((left, right) => compareText(right.at, left.at)).slice(0, count);
    if (!known.has(key)) yield;
  }
  lastRead = read;
  return newest;
}

/** The newest `count` history entries of all tasks, newest first. Reads about that many files at most. */
export function recentActivity(board: Board, count: number): ActivityEntry[] {
  const reading = newestEntries(board, count, () => true);
  for (;;) {
    const { done, value } = reading.next();
    if (done) return value;
  }
}

export function activityTest(board: Board, filter: TaskFilter): (entry: ActivityEntry) => boolean {
  const test = entryTest(filter, board);
  return (entry) => {
    const task = board.tasks.get(entry.taskId);
    return (
      task !== undefined &&
      test(task, `${isOwnEntry(entry, filter.me) ? 'you' : ''}\n${entry.by ?? ''}\n${entry.reason}`)
    );
  };
}

/** Like `recentActivity`, for the entries that match. It may have to read every file, so keys are taken in between. */
export async function matchingActivity(board: Board, count: number, filter: TaskFilter): Promise<ActivityEntry[]> {
  const reading = newestEntries(board, count, activityTest(board, filter));
  for (;;) {
    const { done, value } = reading.next();
    if (done) return value;
    await nextTurn();
  }
}
