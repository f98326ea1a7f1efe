import type { Problem } from '../../model/board.ts';
import { BoardFileError } from '../../store/board-errors.ts';
import { readBoard } from '../../store/read-board.ts';

/** A broken BOARD.md stops other commands, but here it is one more problem to list. */
export async function diagnose(root: string): Promise<Problem[]> {
  try {
    return (await readBoard(root)).problems;
  } catch (error) {
    if (error instanceof BoardFileError) return [error.problem];
    throw error;
  }
}
