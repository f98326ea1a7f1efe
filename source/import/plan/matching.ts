// How a plan meets a board that may already hold some of it.

import type { Board } from '../../model/board.ts';
import { append } from '../../model/records.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import type { PlannedTask } from './import-plan.ts';

type Known = Pick<Task, 'source' | 'title' | 'createdAt'>;

/** What must match beside the source ID, which two files or two projects may share. The strictest test comes first. */
const LIKENESSES: Array<(task: Known, isOnBoard: boolean) => unknown> = [
  ({ title, createdAt }) => [title, createdAt],
  ({ createdAt }) => createdAt,
  // The source's date was unreadable, and has been mended since.
  ({ title, createdAt }, isOnBoard) => [title, isOnBoard ? createdAt : null],
];

/** The board's ID for each planned task that an earlier import brought in. */
export function matchImported(planned: PlannedTask[], tasks: Board['tasks']): Map<PlannedTask, number> {
  const ids = new Map<PlannedTask, number>();
  const unmatched = new Set([...tasks.values()].filter((task) => task.source));
  for (const likeness of LIKENESSES) {
    const keyOf = (task: Known, isOnBoard: boolean): string =>
      JSON.stringify([task.source?.tool, task.source?.id, likeness(task, isOnBoard)]);
    const candidates = new Map<string, TaskSummary[]>();
    for (const task of [...unmatched].reverse()) append(candidates, keyOf(task, true), task);
    for (const each of unmatched.size > 0 ? planned : []) {
      const found = ids.has(each) ? undefined : candidates.get(keyOf(each.task, false))?.pop();
      if (!found) continue;
      ids.set(each, found.id);
      unmatched.delete(found);
    }
  }
  return ids;
}

/** Appends the newcomers to an epic's order. If its parent task, `last`, is at the end, it stays there. */
export function extendOrder(current: number[], newcomers: number[], last?: number): number[] {
  const staying = current.at(-1) === last ? current.slice(-1) : [];
  return [...new Set([...current.slice(0, current.length - staying.length), ...newcomers, ...staying])];
}
