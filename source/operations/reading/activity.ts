import type { Board } from '../../model/board.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { HistoryEntry } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { taskIfReadable } from '../../store/read-items.ts';

/** `id` names the entry, and stays the same from one reading to the next. */
export type ActivityEntry = HistoryEntry & { id: string; taskId: number; title: string };

/** What the last call read, by task and content hash, so that a live update parses only the files that changed. */
let lastRead = new Map<string, ActivityEntry[]>();

function entriesOf(root: string, { id, title }: TaskSummary): ActivityEntry[] {
  const history = taskIfReadable(root, id)?.history ?? [];
  return history.map((entry, index) => ({ ...entry, id: `${id}:${index}`, taskId: id, title })).reverse();
}

/** The newest `count` history entries of all tasks, newest first. Reads at most that many files. */
export function recentActivity(board: Board, count: number): ActivityEntry[] {
  const latestTasks = [...board.tasks.values()]
    .filter((task) => task.updatedAt)
    .sort((left, right) => compareText(right.updatedAt, left.updatedAt) || right.id - left.id)
    .slice(0, count);
  const read = new Map<string, ActivityEntry[]>();
  let newest: ActivityEntry[] = [];
  for (const task of latestTasks) {
    const oldest = newest[count - 1];
    if (oldest && compareText(task.updatedAt, oldest.at) <= 0) break;
    const key = `${task.id} ${board.hashOf(task.id)}`;
    const entries = lastRead.get(key) ?? entriesOf(board.root, task);
    read.set(key, entries);
    newest = [...newest, ...entries].sort((left, right) => compareText(right.at, left.at)).slice(0, count);
  }
  lastRead = read;
  return newest;
}
