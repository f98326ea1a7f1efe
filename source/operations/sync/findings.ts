// What `doctor` has to say of a synced board.
import { BOARD_FILE, type Problem, warning } from '../../model/board.ts';
import { plural } from '../../text/numbers.ts';
import { BoardBranch } from './board-branch.ts';
import { lateChanges, oldCopyAround } from './old-copy.ts';
import { countChanges, statusOf } from './status.ts';

export async function syncFindings(root: string, cwd: string): Promise<Problem[]> {
  const branch = await BoardBranch.open(root, { isReadOnly: true });
  const { ahead, error } = statusOf(branch, await countChanges(branch));
  const unsent = ahead > 0 ? ` ${plural(ahead, 'change')} not sent.` : '';
  const problems = error
    ? [warning(BOARD_FILE, `The last sync had trouble.${unsent} ${error} Run \`agboard sync\`.`)]
    : [];
  const copy = branch.tip && oldCopyAround(branch, cwd);
  for (const file of copy ? (await lateChanges(branch, copy)).edits.keys() : []) {
    problems.push(
      warning(file, `This was changed in ${copy}, which is no longer the board. \`agboard sync\` takes the change in.`),
    );
  }
  return problems;
}
