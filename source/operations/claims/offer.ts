import { type Board, cursorOf } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { documentPath, taskPath } from '../../model/reports/progress.ts';
import type { Task } from '../../model/task.ts';
import { type TaskView, taskView } from '../../model/views.ts';
import { keptFolder } from '../../store/kept/folder.ts';
import { type KeptClaim, rewoundClaim } from '../../store/kept/writes.ts';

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

// A claim stays in force when `git stash` or `git reset` takes it out of the task's file.

/** With `staleAfterSeconds`, a claim whose holder has been silent that long doesn't count. */
export function hiddenClaim(board: Board, task: Task, staleAfterSeconds = Infinity): KeptClaim | undefined {
  const claim = rewoundClaim(keptFolder(board.root, board.settings.id), task);
  return claim && Date.now() - claim.writtenAt < staleAfterSeconds * 1000 ? claim : undefined;
}

export function hiddenClaimError({ id }: Task, { agent }: KeptClaim): BoardError {
  return new BoardError(
    'task_claimed',
    `Task ${id} is claimed by ${agent}, though git has taken that out of its file.`,
    `\`agboard recover\` brings the claim back. If the agent has gone, a person can run \`agboard release ${id}\`.`,
  );
}
