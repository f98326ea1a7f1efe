// What git was doing when it stopped, and what it has still to do.
import fs from 'node:fs';
import path from 'node:path';
import { branchIn, readOrEmpty } from '../../git/checkout.ts';
import { mergeOf, type Operation, replayOf, type Stop } from '../../git/merge-sides.ts';
import type { IndexEntry } from '../../git/objects.ts';
import { lookUp, type Repository } from '../../git/repository.ts';
import { askGit, gitError, gitRecords } from '../../git/run.ts';
import { stashOrSquash } from './stash-or-squash.ts';

const HEADS = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];

export async function operationUnderWay(repository: Repository): Promise<Operation | undefined> {
  const has = (name: string): boolean => fs.existsSync(path.join(repository.gitFolder, name));
  if (has('rebase-apply/applying')) return 'am';
  if (has('rebase-merge') || has('rebase-apply')) return 'rebase';
  const [merge, pick, revert] = await lookUp(repository, HEADS);
  return (merge && 'merge') || (pick && 'cherry-pick') || (revert && 'revert') || undefined;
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
  // A rebase that stopped for `edit` has applied its commit already. A failed `fixup` leaves `amend` too.
  const isFixup = /(^|\n)(f|fixup|s|squash) .*$/.test(readOrEmpty(gitFolder, 'rebase-merge/done'));
  return replayed && (isFixup || !readOrEmpty(gitFolder, 'rebase-merge/amend'))
    ? replayOf(repository, replayed)
    : undefined;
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
