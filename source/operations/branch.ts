import { branchIn, checkoutOf, readOrEmpty } from '../store/worktree.ts';

/** The branch of the checkout that holds the board, or a detached HEAD's short hash. Undefined outside git. */
export function currentBranch(root: string): string | undefined {
  const gitFolder = checkoutOf(root)?.gitFolder;
  return gitFolder && (branchIn(gitFolder) ?? /^[0-9a-f]{7}/.exec(readOrEmpty(gitFolder, 'HEAD'))?.[0]);
}
