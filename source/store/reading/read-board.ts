import { countedId } from '../../model/board.ts';
import { type ReadOptions, refreshIndex } from '../index/refresh.ts';
import { highestKeptId } from '../kept/folder.ts';
import { highestSeenId } from '../local/local-state.ts';
import { StoredBoard } from './stored-board.ts';

export type { StoredBoard };

export async function readBoard(root: string, options?: ReadOptions): Promise<StoredBoard> {
  return new StoredBoard(root, await refreshIndex(root, options));
}

/**
 * Only the tasks that changed after `version`, and those that `widen` adds to them. It is the whole board if anything
 * else has changed too, or if the index no longer knows.
 */
export async function readBoardSince(
  root: string,
  version: string,
  widen: (changedIds: Set<number>) => number[],
  options?: ReadOptions,
): Promise<StoredBoard> {
  const refreshed = await refreshIndex(root, options);
  const { trail } = refreshed.index;
  const start = trail.indexOf(version);
  if (start === -1) return new StoredBoard(root, refreshed);
  const changedIds = new Set(trail.slice(start).filter((step) => typeof step === 'number'));
  return new StoredBoard(root, refreshed, new Set([...changedIds, ...widen(changedIds)]));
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
