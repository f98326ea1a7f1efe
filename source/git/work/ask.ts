// Git as a task's work uses it: started from kept shells, with no hooks, and deaf to settings that would hide a change.
import { runToTheEnd } from '../../processes/shells.ts';
import { checkoutOf, readOrEmpty, sharedGitFolder } from '../checkout.ts';
import { withoutHooks } from '../hooks.ts';
import { gitCalls, NO_HOUSEKEEPING } from '../run.ts';

/** `holds` is the descriptor of the lock that keeps others out of the folder until git has finished there. */
export type Workplace = { folder: string; holds?: number | undefined };

const PLAIN = [
  ...NO_HOUSEKEEPING,
  ...['status.showUntrackedFiles=normal', 'diff.ignoreSubmodules=none', 'submodule.recurse=false'],
  ...['core.ignoreStat=false', 'core.fsmonitor=false', 'core.splitIndex=false', 'add.ignoreErrors=false'],
  ...['core.logAllRefUpdates=true', 'log.showSignature=false', 'log.follow=false', 'color.ui=false'],
];

export const { runGit, git, gitRecords, askGit } = gitCalls(runToTheEnd, async (folder) => [
  ...PLAIN,
  ...(await withoutHooks(folder)),
]);

/** A call that changes a worktree or a ref. */
export async function step({ folder, holds }: Workplace, args: string[], config: string[] = []): Promise<void> {
  await git(folder, args, { holds, config });
}

/** The answer of a command that prints one line, such as a hash. */
export async function gitLine(...call: Parameters<typeof git>): Promise<string> {
  return `${await git(...call)}`.trim();
}

/** Text from a board file or from GitHub passes this first, so that git never reads it as a flag or a ref. */
export const isCommitHash = (text: string): boolean => /^[0-9a-f]{7,64}$/.test(text);

export async function isAncestor(folder: string, earlier: string, later: string): Promise<boolean> {
  return earlier === later || (await runGit(folder, ['merge-base', '--is-ancestor', earlier, later])).isOk;
}

export function treeOf(folder: string, commit: string): Promise<string> {
  return gitLine(folder, ['rev-parse', `${commit}^{tree}`]);
}

/** A landing asks a dozen times, so git is started only for a branch that has no file of its own, such as a packed one. */
export async function branchTip(folder: string, branch: string): Promise<string | undefined> {
  const checkout = checkoutOf(folder);
  const loose = checkout ? readOrEmpty(sharedGitFolder(checkout), `refs/heads/${branch}`) : '';
  if (isCommitHash(loose)) return loose;
  return askGit(folder, ['rev-parse', '--verify', '--quiet', `refs/heads/${branch}^{commit}`]);
}

export const parentFlags = (parents: string[]): string[] => [...new Set(parents)].flatMap((parent) => ['-p', parent]);

/** A commit that no ref points at yet. No hook runs, and it is not signed. */
export function makeCommit(folder: string, tree: string, parents: string[], message: string): Promise<string> {
  return gitLine(folder, ['commit-tree', '--no-gpg-sign', ...parentFlags(parents), tree], { input: message });
}

export const isInside = (file: string, folder: string): boolean => file === folder || file.startsWith(`${folder}/`);
