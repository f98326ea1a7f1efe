import type { Problem } from '../../model/board.ts';
import { readyTasks } from '../../model/readiness.ts';
import { BoardFileError } from '../../store/board-errors.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { readOnlyProblem } from '../../store/reading/read-only.ts';
import { isSynced } from '../../store/sync/home.ts';
import { lossProblems } from '../recovery/recover.ts';
import { gitFindings } from '../versioning/findings.ts';
import { workFindings } from '../work/findings.ts';

/** A broken BOARD.md stops other commands, but here it is one more problem to list. */
async function fileProblems(root: string): Promise<Problem[]> {
  try {
    const board = await readBoard(root);
    return [
      ...board.problems,
      ...readyTasks(board).flatMap(({ id }) => readOnlyProblem(root, id) ?? []),
      ...(await workFindings(board)),
    ];
  } catch (error) {
    if (error instanceof BoardFileError) return [error.problem];
    throw error;
  }
}

/** The problems of the board's files, then those of the repository around them. */
export async function diagnose(root: string, cwd: string): Promise<Problem[]> {
  const ofGit = isSynced(root)
    ? import('../sync/findings.ts').then(({ syncFindings }) => syncFindings(root, cwd))
    : gitFindings(root);
  return (await Promise.all([fileProblems(root), lossProblems(root), ofGit])).flat();
}
