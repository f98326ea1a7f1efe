// What spares a key press from computing or reading the same thing again.
import type { Board } from '../../model/board.ts';

/** Keeps the last result, so that a key press recomputes nothing that depends on the board alone. */
export function rememberLast<Arguments extends unknown[], Result>(
  compute: (...values: Arguments) => Result,
): (...values: Arguments) => Result {
  let last: { values: Arguments; result: Result } | undefined;
  return (...values) => {
    if (!last?.values.every((value, index) => value === values[index])) last = { values, result: compute(...values) };
    return last.result;
  };
}

/** The board that each part was read for. */
const sources = new WeakMap<object, Board>();

/** Whether something that was read from the files is as new as the board on the screen. */
export const isFresh = (part: object | undefined, board: Board): boolean =>
  part !== undefined && sources.get(part) === board;

export function markFresh<Part extends object>(part: Part, board: Board): Part {
  sources.set(part, board);
  return part;
}
