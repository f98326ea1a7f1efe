import path from 'node:path';
import { isBoardError } from '../../model/errors.ts';
import { boardAt, nearestBoard } from '../../store/find-board.ts';
import { refuseCleanedBoard, refuseSparseCheckout, withAdviceToJoin } from './missing-board.ts';

export { unusedCopyAt } from '../../store/find-board.ts';
export { isSynced, projectFolderOf } from '../../store/sync/home.ts';

type BoardChoice = { board?: string | undefined; project?: string | undefined };

/** The absolute path of the board to work on. */
export async function locateBoard(cwd: string, choice: BoardChoice = {}): Promise<string> {
  const folder = choice.board ?? (process.env.AGBOARD_BOARD || undefined);
  if (folder !== undefined) return boardAt(path.resolve(cwd, folder));
  if (choice.project === undefined) {
    return nearestBoard(cwd).catch(async (error: unknown) => {
      if (!isBoardError(error) || error.code !== 'folder_unbound') throw error;
      await refuseSparseCheckout(cwd);
      refuseCleanedBoard(cwd);
      throw withAdviceToJoin(error, cwd);
    });
  }
  const { findKnownBoard } = await import('./boards.ts');
  return findKnownBoard(choice.project, cwd);
}
