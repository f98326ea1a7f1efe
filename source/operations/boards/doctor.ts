import { type Board, type Problem, taskFile, warning } from '../../model/board.ts';
import { readyTasks } from '../../model/readiness.ts';
import { BoardFileError } from '../../store/board-errors.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { readOnlyProblem } from '../../store/reading/read-only.ts';
import { isSynced } from '../../store/sync/home.ts';
import { handOutProblems } from '../claims/paused-checkout.ts';
import { lossProblems } from '../recovery/recover.ts';
import { sandboxFindings } from '../sandbox/findings.ts';
import { workFindings } from '../team/findings.ts';
import { gitFindings } from '../versioning/findings.ts';

/** Finds tasks that came from the same item, as when two clones each imported a plan before they merged. */
function importedTwice({ tasks }: Board): Problem[] {
  const firsts = new Map<string, number>();
  return [...tasks.values()].flatMap(({ id, title, source, archivedAt }) => {
    if (!source || archivedAt) return [];
    const key = JSON.stringify([source.tool, source.id, title]);
    const first = firsts.get(key) ?? id;
    firsts.set(key, first);
    const reason = `It was imported from the same item as task ${first}. Archive one of the two.`;
    return first === id ? [] : warning(taskFile(id), reason);
  });
}

/** A broken BOARD.md stops other commands, but here it is one more problem to list. */
async function fileProblems(root: string): Promise<Problem[]> {
  try {
    const board = await readBoard(root);
    return [
      ...board.problems,
      ...readyTasks(board).flatMap(({ id }) => readOnlyProblem(root, id) ?? []),
      ...importedTwice(board),
      ...(await workFindings(board)),
      ...sandboxFindings(root),
    ];
  } catch (error) {
    if (error instanceof BoardFileError) return [error.problem];
    throw error;
  }
}

/** The problems of the board's files, then those of the repository around them. */
export async function diagnose(root: string, cwd: string): Promise<Problem[]> {
  const ofGit = isSynced(root)
    ? import('../sync/sync.ts').then(({ syncFindings }) => syncFindings(root, cwd))
    : gitFindings(root);
  return (await Promise.all([fileProblems(root), lossProblems(root), handOutProblems(root), ofGit])).flat();
}
