import type { Board } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { parseEpicId } from '../model/requests/spelling.ts';
import { epicNotFound, taskNotFound } from '../store/board-errors.ts';

export function epicIdOf(typed: string): string {
  const id = parseEpicId(typed);
  if (id) return id;
  const reason = `Use up to ${LIMITS.epicId} letters, digits and single hyphens, starting with a letter, as in CHECKOUT or API-V2.`;
  throw new BoardError('invalid_value', `"${typed}" is not a valid epic ID.`, reason);
}

export function existingEpicId(board: Board, typed: string): string {
  const id = epicIdOf(typed);
  if (!board.epics.has(id)) throw epicNotFound(id);
  return id;
}

export function requireTasks(board: Board, ids: readonly number[]): void {
  const missing = ids.find((id) => !board.tasks.has(id) && !board.unreadable.has(id));
  if (missing !== undefined) throw taskNotFound(missing);
}
