// Whole tasks and epics, read from their files.
import type { Board } from '../model/board.ts';
import { groupByEpic, membersOf } from '../model/order.ts';
import { isOpen, summarize, type TaskSummary } from '../model/summary.ts';
import { type EpicView, epicView, type TaskView, taskView } from '../model/views.ts';
import { hasEpic, loadEpic, loadSettings, loadTask, tryLoadTask } from '../store/read-items.ts';
import { existingEpicId } from './references.ts';

export { attachmentsOf } from '../store/attachments.ts';

/** Reads only this task and those it depends on, so its cost doesn't grow with the board. */
export async function showTask(root: string, id: number): Promise<TaskView> {
  loadSettings(root);
  const task = loadTask(root, id).value;
  const open = new Map<number, TaskSummary>();
  const unreadable = new Set<number>();
  for (const dependency of task.dependsOn) {
    const loaded = tryLoadTask(root, dependency);
    if (loaded === 'unreadable') unreadable.add(dependency);
    else if (loaded !== 'missing' && isOpen(loaded.value)) open.set(dependency, summarize(loaded.value));
  }
  return taskView(task, { open, unreadable, epics: { has: (epicId) => hasEpic(root, epicId) } });
}

export function showEpic(board: Board, typedId: string): EpicView {
  const id = existingEpicId(board, typedId);
  return epicView(loadEpic(board.root, id).value, membersOf(board, id));
}

/** A broken epic is listed without its plan; the board's problems say why. */
export function epicViews(board: Board): EpicView[] {
  const members = groupByEpic(board, board.tasks.values());
  return [...board.epics.values()].map((epic) => {
    try {
      return epicView(loadEpic(board.root, epic.id).value, members.get(epic.id) ?? []);
    } catch {
      return epicView({ ...epic, body: '' }, members.get(epic.id) ?? []);
    }
  });
}
