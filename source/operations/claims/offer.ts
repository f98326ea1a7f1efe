import { type Board, cursorOf } from '../../model/board.ts';
import { documentPath, taskPath } from '../../model/progress.ts';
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
};

export function taskOffer(board: Board, stored: Task): TaskOffer {
  const task = taskView(stored, board);
  return {
    kind: 'task',
    projectId: board.settings.id,
    cursor: cursorOf(board),
    task,
    taskPath: taskPath(board.root, task.id),
    ...(task.epicId !== null && { documentPath: documentPath(board.root, task.epicId) }),
  };
}
