import fs from 'node:fs';
import path from 'node:path';
import { type Problem, taskFile, warning } from '../../model/board.ts';
import { systemCode } from '../../model/errors.ts';

/** Not in the index, since the answer depends on who asks. A write replaces the file, so its folder counts too. */
export function readOnlyProblem(root: string, id: number): Problem | undefined {
  const file = taskFile(id);
  try {
    for (const each of [file, path.dirname(file)]) fs.accessSync(path.join(root, each), fs.constants.W_OK);
    return undefined;
  } catch (error) {
    if (systemCode(error) !== 'EACCES' && systemCode(error) !== 'EPERM') return undefined;
    const reason = 'The file or its folder is read-only, so no agent is given this task. Make both writable.';
    return warning(file, reason);
  }
}
