// A claim stays in force when `git stash` or `git reset` takes it out of the task's file.
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { Task } from '../../model/task.ts';
import { type KeptClaim, rewoundClaim } from '../../store/kept/claims.ts';
import { keptFolder } from '../../store/kept/folder.ts';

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
