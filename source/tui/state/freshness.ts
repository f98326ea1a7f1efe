// Tells whether something that was read from the files is as new as the board on the screen.
import type { Board } from '../../model/board.ts';

/** The board that each part was read for. */
const sources = new WeakMap<object, Board>();

export const isFresh = (part: object | undefined, board: Board): boolean =>
  part !== undefined && sources.get(part) === board;

export function markFresh<Part extends object>(part: Part, board: Board): Part {
  sources.set(part, board);
  return part;
}
