import { readOrEmpty, unfinishedOperation } from './checkout.ts';
import type { Tree } from './objects.ts';
import { lookUp, type Repository } from './repository.ts';
import { askGit, gitError, runGit } from './run.ts';

export type GitOperation = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am';

export type MergeCommits = Record<'base' | 'ours' | 'theirs', string | undefined>;

export type StoppedMerge = {
  operation: GitOperation | 'stash' | 'squash';
  commits: MergeCommits;
  /** The files that a stash holds apart from its commit, because git did not track them. */
  untracked?: Tree;
  /** The command that carries on. */
  next: string;
};

const HEADS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

/** Branches that have merged each other have two bases, which are merged first: either alone would undo removals. */
export async function commitsOfMerge({ root }: Repository, theirs: string): Promise<MergeCommits> {
  const [first, second] = (await askGit(root, ['merge-base', '--all', 'HEAD', theirs]))?.split('\n') ?? [];
  const both = first && second && (await runGit(root, ['merge-tree', '--write-tree', first, second]));
  return { base: (both && /^[0-9a-f]+$/m.exec(`${both.stdout}`)?.[0]) || first, ours: 'HEAD', theirs };
}

/** A rebase, a cherry-pick and a stash apply one commit's changes, so its parent is the base. */
export async function commitsOfReplay(repository: Repository, theirs: string): Promise<MergeCommits> {
  const [base] = await lookUp(repository, [`${theirs}^`]);
  return { base, ours: 'HEAD', theirs };
}

export async function operationUnderWay(repository: Repository): Promise<GitOperation | undefined> {
  const operation = unfinishedOperation(repository);
  if (operation && operation !== 'bisect') return operation;
  // With reftable storage these are refs, and not files.
  const [merge, pick, revert] = await lookUp(repository, HEADS);
  return (merge && 'merge') || (pick && 'cherry-pick') || (revert && 'revert') || undefined;
}

async function commitsUnderWay(repository: Repository): Promise<MergeCommits | undefined> {
  const { gitFolder } = repository;
  if (readOrEmpty(gitFolder, 'MERGE_HEAD').includes('\n')) {
    const reason = 'Run `git merge --abort`, and merge the branches one at a time.';
    throw gitError('This merge has more than two sides.', reason);
  }
  const [merge, pick, revert, replayed] = await lookUp(repository, [...HEADS, 'REBASE_HEAD']);
  if (merge) return commitsOfMerge(repository, merge);
  if (pick) return commitsOfReplay(repository, pick);
  if (revert) return { base: revert, ours: 'HEAD', theirs: (await commitsOfReplay(repository, revert)).base };
  // The file `amend` means that the rebase stopped for `edit`, with its commit applied, unless a `fixup` failed.
  const isFixup = /(^|\n)(f|fixup|s|squash) .*$/.test(readOrEmpty(gitFolder, 'rebase-merge/done'));
  const isApplied = !isFixup && readOrEmpty(gitFolder, 'rebase-merge/amend');
  return replayed && !isApplied ? commitsOfReplay(repository, replayed) : undefined;
}

/** The merge that git has stopped in, if it has kept a record of its commits. A stash and a squash leave none. */
export async function recordedMerge(repository: Repository): Promise<StoppedMerge | undefined> {
  const operation = await operationUnderWay(repository);
  const commits = operation && (await commitsUnderWay(repository));
  if (!operation || !commits) return undefined;
  return { operation, commits, next: operation === 'merge' ? 'git commit --no-edit' : `git ${operation} --continue` };
}

/** The commits that a rebase or a cherry-pick will apply after the one that stopped. */
export async function commitsToCome({ root, gitFolder }: Repository, stopped: StoppedMerge): Promise<string[]> {
  const listed = (name: string): string[] =>
    readOrEmpty(gitFolder, name)
      .split('\n')
      .flatMap((line) => /^(?!d|#)\w+ (?:-[cC] )?([0-9a-f]{4,})\b/.exec(line)?.[1] ?? []);
  // This list begins with the commit that stopped.
  if (stopped.operation === 'cherry-pick') return listed('sequencer/todo').slice(1);
  if (stopped.operation !== 'rebase') return [];
  const tip = readOrEmpty(gitFolder, 'rebase-apply/orig-head');
  if (!tip) return listed('rebase-merge/git-rebase-todo');
  return (await askGit(root, ['rev-list', `${stopped.commits.theirs}..${tip}`]))?.split('\n').filter(Boolean) ?? [];
}

/** The commit that a rebase builds on. */
export function rebaseTarget({ gitFolder }: Repository): string {
  return readOrEmpty(gitFolder, 'rebase-merge/onto') || readOrEmpty(gitFolder, 'rebase-apply/onto');
}
