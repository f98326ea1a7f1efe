import { branchIn, checkoutOf, readOrEmpty } from '../../git/checkout.ts';

/** The branch of the checkout that holds the board, or a detached HEAD's short hash. Undefined outside git. */
export function currentBranch(root: string): string | undefined {
  const gitFolder = checkoutOf(root)?.gitFolder;
  return gitFolder && (branchIn(gitFolder) ?? /^[0-9a-f]{7}/.exec(readOrEmpty(gitFolder, 'HEAD'))?.[0]);
}

/** The checkout that holds the board, if `cwd` is not in it: from a linked worktree, or a bound folder. */
export function otherCheckout(cwd: string, root: string): string | undefined {
  const top = checkoutOf(root)?.top;
  return top === checkoutOf(cwd)?.top ? undefined : top;
}
