import fs from 'node:fs';
import path from 'node:path';
import type { Fault } from '../format/frontmatter/fault.ts';
import { BOARD_FILE, describeProblem, type Problem } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';

/** BOARD.md can't be read or understood. */
export class BoardFileError extends BoardError {
  readonly problem: Problem;

  constructor(root: string, fault: Fault) {
    const problem = { file: BOARD_FILE, ...fault };
    super(
      'board_unavailable',
      describeProblem(problem),
      `Mend ${path.join(root, BOARD_FILE)}, or restore it from git.`,
    );
    this.problem = problem;
  }
}

/** For a board without a BOARD.md, which may have lost just that file or its whole folder. */
export function boardGone(root: string): BoardError {
  if (fs.existsSync(root)) {
    return new BoardFileError(root, { line: null, field: null, severity: 'error', reason: 'The file is missing.' });
  }
  return new BoardError('project_not_found', `The board at ${root} is gone.`, 'Restore it, or run `agboard init`.');
}

export function taskNotFound(id: number): BoardError {
  return new BoardError('task_not_found', `There is no task ${id}.`, 'List the tasks with `agboard ls`.');
}

export function epicNotFound(id: string): BoardError {
  return new BoardError(
    'epic_not_found',
    `There is no epic ${id}.`,
    `List them with \`agboard epic ls\`, or run \`agboard epic add ${id}\`.`,
  );
}
