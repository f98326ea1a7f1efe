// A place where git has stopped, and the three commits that it was merging there.
import type { Three, Tree } from '../merge/board/snapshots.ts';
import { lookUp, type Repository } from './repository.ts';
import { askGit, runGit } from './run.ts';

export type Operation = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am';

export type Stop = {
  operation: Operation | 'stash' | 'squash';
  commits: Three<string | undefined>;
  /** The board's files that a stash holds apart from its commit, because git did not track them. */
  untracked?: Tree;
  /** The command that carries on. */
  next: string;
};

/** Branches that have merged each other have two bases. Against either alone, a removal would come back. */
export async function mergeOf({ root }: Repository, theirs: string): Promise<Stop['commits']> {
  const [first, second] = (await askGit(root, ['merge-base', '--all', 'HEAD', theirs]))?.split('\n') ?? [];
  const both = first && second && (await runGit(root, ['merge-tree', '--write-tree', first, second]));
  return { base: (both && /^[0-9a-f]+$/m.exec(`${both.stdout}`)?.[0]) || first, ours: 'HEAD', theirs };
}

export async function replayOf(repository: Repository, theirs: string): Promise<Stop['commits']> {
  const [base] = await lookUp(repository, [`${theirs}^`]);
  return { base, ours: 'HEAD', theirs };
}
