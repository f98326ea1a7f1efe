import { type Board, cursorOf } from '../../model/board.ts';
import { documentPath, taskPath } from '../../model/reports/progress.ts';
import type { Task } from '../../model/task.ts';
import { type TaskView, taskView } from '../../model/views.ts';

/** A task as it is handed to an agent. */
export type TaskOffer = {
  kind: 'task';
  projectId: string;
  cursor: string;
  task: TaskView;
  taskPath: string;
  documentPath?: string;
  /** Where its work is, if it has a branch on this machine. */
  worktree?: string;
  /** The remote of a synced board has not accepted the claim yet, so another machine may have been first. */
  provisional?: true;
};

export async function taskOffer(board: Board, stored: Task): Promise<TaskOffer> {
  const record = stored.branch && (await import('../workspace/by-uid.ts')).recordOf(board.root, stored);
  const task = taskView(stored, board);
  return {
    kind: 'task',
    projectId: board.settings.id,
    cursor: cursorOf(board),
    task,
    taskPath: taskPath(board.root, task.id),
    ...(task.epicId !== null && { documentPath: documentPath(board.root, task.epicId) }),
    ...(record && { worktree: record.worktree }),
  };
}
