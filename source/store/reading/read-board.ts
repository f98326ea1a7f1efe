import { countedId } from '../../model/board.ts';
import { type ReadOptions, refreshIndex } from '../index/refresh.ts';
import { highestKeptId } from '../kept/folder.ts';
import { highestSeenId } from '../local/local-state.ts';
import { StoredBoard } from './stored-board.ts';

export type { StoredBoard };

export async function readBoard(root: string, options?: ReadOptions): Promise<StoredBoard> {
  return new StoredBoard(root, await refreshIndex(root, options));
}

/** The ID for a new task: above every task here, every ID this clone has seen, and the floor in BOARD.md. */
export function firstFreeId(board: StoredBoard): number {
  return (
    Math.max(
      board.highestId,
      highestSeenId(board.root),
      highestKeptId(board.keptFolder),
      countedId((board.settings.nextTaskId ?? 1) - 1),
    ) + 1
  );
}
