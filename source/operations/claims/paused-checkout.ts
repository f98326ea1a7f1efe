import { checkoutOf, unfinishedOperation } from '../../git/checkout.ts';
import { BOARD_FILE, type Problem, warning } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { isSynced } from '../../store/sync/home.ts';

/**
 * Why agents may take and change no task just now, if so. While git is stopped in the board's checkout, the files may be those
 * of an older commit, and a write to them keeps git from going on. Starts no process unless git is stopped.
 */
export async function handOutObstacle(root: string): Promise<BoardError | undefined> {
  const checkout = isSynced(root) ? undefined : checkoutOf(root);
  const operation = checkout && unfinishedOperation(checkout);
  if (!operation) return undefined;
  const { askGit } = await import('../../git/run.ts');
  const isUntracked = (await askGit(root, ['ls-files', '--', BOARD_FILE])) === '';
  if (isUntracked) return undefined;
  const ending = operation === 'bisect' ? '`git bisect reset`' : `\`git ${operation} --continue\` or \`--abort\``;
  return new BoardError(
    'board_unavailable',
    `A git ${operation} is unfinished in ${checkout.top}, so the board may be out of date, and agents can't take or change tasks.`,
    `Try again once whoever began it has ended it, with ${ending}. \`agboard resolve\` settles the board's files.`,
  );
}

export async function handOutProblems(root: string): Promise<Problem[]> {
  const obstacle = await handOutObstacle(root);
  if (!obstacle) return [];
  return [warning(BOARD_FILE, `${obstacle.message} ${obstacle.reason}`)];
}
