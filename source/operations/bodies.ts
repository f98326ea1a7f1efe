// Descriptions for a filter. Summaries lack them, so they are read from the files, a few at a time.
import type { Board } from '../model/board.ts';
import { foldForSearch } from '../model/text.ts';
import type { StoredBoard } from '../store/read-board.ts';
import { halvesOf, readTaskText } from '../store/task-text.ts';

/** By task. Each text is folded for search. */
export type Bodies = ReadonlyMap<number, { hash: string; text: string }>;

/** Few enough to be read between two keys. */
const FILES_AT_A_TIME = 250;

/** Brings `known` nearer to the board. Once `isComplete`, it has every task's description. */
export function readMoreBodies(
  board: Board & Partial<StoredBoard>,
  known: Bodies | undefined,
): { bodies: Bodies; isComplete: boolean } {
  const bodies = new Map<number, { hash: string; text: string }>();
  let wanted = 0;
  for (const id of board.tasks.keys()) {
    const hash = board.hashOf?.(id) ?? board.version;
    const body = known?.get(id);
    if (body?.hash === hash) bodies.set(id, { hash, text: body.text });
    else if (++wanted > FILES_AT_A_TIME) {
      if (body) bodies.set(id, body);
    } else bodies.set(id, { hash, text: foldForSearch(halvesOf(readTaskText(board.root, id)).body) });
  }
  return { bodies, isComplete: wanted <= FILES_AT_A_TIME };
}
