// Descriptions for a filter. Summaries lack them, so they are read from the files, a few at a time.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Board } from '../../model/board.ts';
import type { Bodies } from '../../model/filter.ts';
import { halvesOf, readTaskText } from '../../store/reading/task-text.ts';
import { foldForSearch } from '../../text/fold.ts';

/** Few enough to be read between two keys. */
const FILES_AT_A_TIME = 100;

/** Reads only the files that differ from those of `known`. */
export async function readBodies(board: Board, known: Bodies | undefined): Promise<Bodies> {
  const bodies = new Map<number, { hash: string; text: string }>();
  let read = 0;
  for (const id of board.tasks.keys()) {
    const hash = board.hashOf(id);
    const body = known?.get(id);
    const isKnown = body?.hash === hash;
    bodies.set(id, { hash, text: isKnown ? body.text : foldForSearch(halvesOf(readTaskText(board.root, id)).body) });
    if (!isKnown && ++read % FILES_AT_A_TIME === 0) await nextTurn();
  }
  return bodies;
}
