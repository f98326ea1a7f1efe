import { git, runGit } from '../run.ts';

/** The answer of a command that prints one line, such as a hash. */
export async function gitLine(...call: Parameters<typeof git>): Promise<string> {
  return `${await git(...call)}`.trim();
}

/** Text from a board file or from GitHub passes this first, so that git never reads it as a flag or a ref. */
export const isCommitHash = (text: string): boolean => /^[0-9a-f]{7,64}$/.test(text);

export async function isAncestor(folder: string, earlier: string, later: string): Promise<boolean> {
  return (await runGit(folder, ['merge-base', '--is-ancestor', earlier, later])).isOk;
}

export async function treesOf(folder: string, commits: string[]): Promise<string[]> {
  return (await gitLine(folder, ['rev-parse', ...commits.map((commit) => `${commit}^{tree}`)])).split('\n');
}

export async function treeOf(folder: string, commit: string): Promise<string> {
  return gitLine(folder, ['rev-parse', `${commit}^{tree}`]);
}

/** A commit that no ref points at yet. No hook runs, and it is not signed. */
export function makeCommit(folder: string, tree: string, parents: string[], message: string): Promise<string> {
  const parentFlags = [...new Set(parents)].flatMap((parent) => ['-p', parent]);
  return gitLine(folder, ['commit-tree', '--no-gpg-sign', ...parentFlags, tree], { input: message });
}

export const isInside = (file: string, folder: string): boolean => file === folder || file.startsWith(`${folder}/`);
