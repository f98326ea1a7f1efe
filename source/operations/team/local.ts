// What this machine knows about a board's work, for `stageOf`.
import type { Board } from '../../model/board.ts';
import type { Local } from '../../model/work/stage.ts';
import { isRunnerAlive, recordedRunners } from '../../store/work/runners.ts';
import { unlandedRecords } from '../workspace/by-uid.ts';

/** The runners are read first, so that work which one has just let go is never shown with its old results. */
export function readLocalWork(board: Board): Local {
  const all = recordedRunners(board.root);
  const runners = all.filter(({ id }) => isRunnerAlive(board.root, id));
  return { runners, killed: all.filter((runner) => !runners.includes(runner)), records: unlandedRecords(board) };
}
