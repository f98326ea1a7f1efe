// These two leave no ref behind, so a commit counts only if what git left in the checkout really came from it.
import fs from 'node:fs';
import path from 'node:path';
import { readOrEmpty } from '../../git/checkout.ts';
import { mergeOf, replayOf, type Stop } from '../../git/merge-sides.ts';
import { type IndexEntry, readTree } from '../../git/objects.ts';
import { lookUp, type Repository } from '../../git/repository.ts';
import { askGit, git, gitError, gitRecords } from '../../git/run.ts';
import { differingFiles } from '../../merge/board/snapshots.ts';
import { isTaskFile } from '../../merge/file/kinds.ts';
import { uidOf } from '../../merge/file/merge-file.ts';

/** In each conflict, the other side must be a file that these commits wrote, or one that they removed. */
async function explains(repository: Repository, commits: Stop['commits'], conflicts: IndexEntry[]): Promise<boolean> {
  const [base, theirs] = await Promise.all([readTree(repository, commits.base), readTree(repository, commits.theirs)]);
  const changed = differingFiles(base, theirs);
  const written = new Set(changed.map((file) => theirs.get(file)?.oid));
  const removed = new Set(changed.filter((file) => !theirs.has(file)).map((file) => base.get(file)?.oid));
  // Stage 3 follows stage 1 in the index, and so takes its place here.
  const latest = new Map(conflicts.filter(({ stage }) => stage !== 2).map((entry) => [entry.file, entry]));
  return latest.size > 0 && [...latest.values()].every(({ oid, stage }) => (stage === 3 ? written : removed).has(oid));
}

function changedFiles({ top }: Repository, ...args: string[]): Promise<string[]> {
  return gitRecords(top, ['diff', '--name-only', '--no-renames', '-z', ...args, '--']);
}

/** `blocked` are the untracked files that git can't restore, because HEAD has others under their names. */
async function readStash(repository: Repository, name: string): Promise<{ stop: Stop; blocked: string[] }> {
  const [commit] = await lookUp(repository, [`${name}^3`]);
  const blocked = commit ? await changedFiles(repository, '--diff-filter=M', commit, 'HEAD') : [];
  const inBoard = await readTree(repository, commit);
  const untracked = new Map([...inBoard].filter(([file]) => fs.existsSync(path.join(repository.root, file))));
  const isSpent = blocked.length === 0 && untracked.size === inBoard.size;
  const command = `git stash ${isSpent ? 'drop' : 'show --include-untracked'}`;
  const next = name === 'stash@{0}' ? command : `${command} ${name}`;
  return { stop: { operation: 'stash', commits: await replayOf(repository, name), untracked, next }, blocked };
}

/** When a stashed new task's ID has been taken, git applies the rest of the stash and records no conflict. */
async function halfAppliedStash(repository: Repository, name: string): Promise<Stop | undefined> {
  const { root, prefix } = repository;
  const { stop, blocked } = await readStash(repository, name);
  const task = blocked.find((file) => file.startsWith(prefix) && isTaskFile(file));
  if (!task) return undefined;
  // A stash that was settled and committed may never have been dropped.
  const uid = uidOf(`${await git(root, ['cat-file', 'blob', `${name}^3:${task}`])}`);
  if (uid && (await askGit(root, ['grep', '-lF', '-e', uid, 'HEAD', '--', 'tasks']))) return undefined;
  const modified = new Set(await changedFiles(repository, 'HEAD'));
  return (await changedFiles(repository, `${name}^`, name)).every((file) => modified.has(file)) ? stop : undefined;
}

export async function stashOrSquash(repository: Repository, index: IndexEntry[]): Promise<Stop | undefined> {
  const conflicts = index.filter(({ stage }) => stage > 0);
  const listed = await gitRecords(repository.root, ['stash', 'list', '-z', '--format=%H']);
  const stashes = listed.map((_, position) => `stash@{${position}}`);
  if (conflicts.length === 0) return stashes[0] ? halfAppliedStash(repository, stashes[0]) : undefined;

  const squashed = /^commit ([0-9a-f]+)$/m.exec(readOrEmpty(repository.gitFolder, 'SQUASH_MSG'))?.[1];
  const commits = squashed && (await mergeOf(repository, squashed));
  if (commits && (await explains(repository, commits, conflicts))) {
    return { operation: 'squash', commits, next: 'git commit' };
  }
  for (const name of stashes) {
    const { stop } = await readStash(repository, name);
    if (await explains(repository, stop.commits, conflicts)) return stop;
  }
  throw gitError(
    'Board files are in conflict, but git has no record of the commits that they came from.',
    '`git checkout --merge FILE` merges one again, with the driver. Mend what is left by hand, then `git add` each.',
  );
}
