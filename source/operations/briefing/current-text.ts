import { type CurrentText, wordingOf } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { hasEpic, loadEpic } from '../../store/reading/read-items.ts';

/** Undefined while the plan's file is broken, which must not pass for a plan that was deleted. */
export function readCurrentText(root: string, task: Task): CurrentText | undefined {
  try {
    const plan = task.epicId && hasEpic(root, task.epicId) ? loadEpic(root, task.epicId).value.body.trim() : '';
    return { task: wordingOf(task), plan };
  } catch {
    return undefined;
  }
}
