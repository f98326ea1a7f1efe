// What git was doing when it stopped, and between which commits.
import fs from 'node:fs';
import path from 'node:path';
import type { Three } from '../store/merge/snapshots.ts';
import { branchIn, readOrEmpty } from '../store/worktree.ts';
import { type IndexEntry, readTree } from './objects.ts';
import { lookUp, type Repository } from './repository.ts';
import { askGit, gitError, gitRecords } from './run.ts';

export type Operation = 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am';

export type Stop = {
  operation: Operation | 'stash' | 'squash';
  commits: Three<string | undefined>;
  /** The command that carries on. */
  next: string;
};

const HEADS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

export async function operationUnderWay(repository: Repository): Promise<Operation | undefined> {
  const has = (name: string): boolean => fs.existsSync(path.join(repository.gitFolder, name));
  if (has('rebase-apply/applying')) return 'am';
  if (has('rebase-merge') || has('rebase-apply')) return 'rebase';
  const [merge, pick, revert] = await lookUp(repository, HEADS);
  return (merge && 'merge') || (pick && 'cherry-pick') || (revert && 'revert') || undefined;
}

async function mergeOf({ root }: Repository, theirs: string): Promise<Stop['commits']> {
  return { base: await askGit(root, ['merge-base', 'HEAD', theirs]), ours: 'HEAD', theirs };
}

async function replayOf(repository: Repository, theirs: string): Promise<Stop['commits']> {
  const [base] = await lookUp(repository, [`${theirs}^`]);
  return { base, ours: 'HEAD', theirs };
}

async function commitsOf(repository: Repository): Promise<Stop['commits'] | undefined> {
  const { gitFolder } = repository;
  if (readOrEmpty(gitFolder, 'MERGE_HEAD').includes('\n')) {
    const reason = 'Run `git merge --abort`, and merge the branches one at a time.';
    throw gitError('This merge has more than two sides.', reason);
  }
  const [merge, pick, revert, replayed] = await lookUp(repository, [...HEADS, 'REBASE_HEAD']);
  if (merge) return mergeOf(repository, merge);
  if (pick) return replayOf(repository, pick);
  if (revert) return { base: revert, ours: 'HEAD', theirs: (await replayOf(repository, revert)).base };
  // A rebase that stopped for `edit` has applied its commit already.
  return replayed && !readOrEmpty(gitFolder, 'rebase-merge/amend') ? replayOf(repository, replayed) : undefined;
}

/** These two leave no ref behind, so a commit counts only if the index's conflicts really came from it. */
async function stashOrSquash(repository: Repository, index: IndexEntry[]): Promise<Stop | undefined> {
  const conflicts = index.filter(({ stage }) => stage > 0);
  const theirs = conflicts.filter(({ stage }) => stage === 3);
  const isSource = async (commit: string): Promise<boolean> => {
    const oids = new Set([...(await readTree(repository, commit)).values()].map(({ oid }) => oid));
    return oids.size > 0 && theirs.every(({ oid }) => oids.has(oid));
  };
  if (conflicts.length === 0) return undefined;
  const squashed = /^commit ([0-9a-f]+)$/m.exec(readOrEmpty(repository.gitFolder, 'SQUASH_MSG'))?.[1];
  if (squashed && (await isSource(squashed))) {
    return { operation: 'squash', commits: await mergeOf(repository, squashed), next: 'git commit' };
  }
  const [stash] = await lookUp(repository, ['refs/stash']);
  if (stash && (await isSource(stash))) {
    return { operation: 'stash', commits: await replayOf(repository, stash), next: 'git stash drop' };
  }
  const reason = 'Keep the right lines by hand, then `git add` each file.';
  throw gitError('Board files are in conflict, but git has no record of the commits that they came from.', reason);
}

/** Undefined if git has stopped in nothing that could concern the board. */
export async function findStop(repository: Repository, index: IndexEntry[]): Promise<Stop | undefined> {
  const operation = await operationUnderWay(repository);
  const commits = operation && (await commitsOf(repository));
  if (!operation || !commits) return stashOrSquash(repository, index);
  return { operation, commits, next: operation === 'merge' ? 'git commit --no-edit' : `git ${operation} --continue` };
}

export async function upstreamCommit({ root, gitFolder }: Repository): Promise<string | undefined> {
  return askGit(root, ['rev-parse', '--verify', '--quiet', `${branchIn(gitFolder) ?? ''}@{upstream}`]);
}

async function commitsToCome({ root, gitFolder }: Repository, { operation, commits }: Stop): Promise<string[]> {
  const listed = (name: string): string[] =>
    readOrEmpty(gitFolder, name)
      .split('\n')
      .flatMap((line) => /^(?!d|#)\w+ (?:-[cC] )?([0-9a-f]{4,})\b/.exec(line)?.[1] ?? []);
  // This list begins with the commit that stopped.
  if (operation === 'cherry-pick') return listed('sequencer/todo').slice(1);
  if (operation !== 'rebase') return [];
  const tip = readOrEmpty(gitFolder, 'rebase-apply/orig-head');
  if (!tip) return listed('rebase-merge/git-rebase-todo');
  return (await askGit(root, ['rev-list', `${commits.theirs}..${tip}`]))?.split('\n').filter(Boolean) ?? [];
}

/** Later commits would use a renumbered task's old ID, and apply cleanly to the task that kept it. */
export async function refuseIfBoardCommitsRemain(repository: Repository, stop: Stop, id: number): Promise<void> {
  const { root, gitFolder } = repository;
  const commits = await commitsToCome(repository, stop);
  if (commits.length === 0) return;
  const args = ['log', '--no-walk', '--stdin', '-z', '--format=%h', '--', '.'];
  const [later] = await gitRecords(root, args, { input: `${commits.join('\n')}\n` });
  if (!later) return;
  const onto = readOrEmpty(gitFolder, 'rebase-merge/onto') || readOrEmpty(gitFolder, 'rebase-apply/onto');
  const other = (stop.operation === 'rebase' ? onto : (commits.at(-1) ?? '')).slice(0, 12);
  throw gitError(
    `Two tasks have the ID ${id}, and commits that are still to come, such as ${later}, may use it. Nothing was changed.`,
    `Merge instead:\n  git ${stop.operation} --abort\n  git merge ${other}\n  agboard resolve`,
  );
}
