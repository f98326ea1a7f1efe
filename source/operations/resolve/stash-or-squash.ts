// `git stash pop` and `git merge --squash` keep no record of their commits, so those are worked out from the conflicts.

import { readOrEmpty } from '../../git/checkout.ts';
import { type IndexEntry, readTree } from '../../git/objects.ts';
import { lookUp, type Repository } from '../../git/repository.ts';
import { askGit, git, gitError, gitRecords } from '../../git/run.ts';
import { commitsOfMerge, commitsOfReplay, type MergeCommits, type StoppedMerge } from '../../git/stopped-merge.ts';
import { differingFiles } from '../../merge/board/snapshots.ts';
import { isTaskFile } from '../../merge/file/kinds.ts';
import { uidOf } from '../../merge/file/merge-file.ts';
import { hasWorkingFile } from '../../store/working-files.ts';

/**
 * Whether merging `commits` can have caused the conflicts: each one's other side is a file that they wrote or removed.
 */
async function explainsConflicts(
  repository: Repository,
  commits: MergeCommits,
  conflicts: IndexEntry[],
): Promise<boolean> {
  const [base, theirs] = await Promise.all([readTree(repository, commits.base), readTree(repository, commits.theirs)]);
  const changed = differingFiles(base, theirs);
  const written = new Set(changed.map((file) => theirs.get(file)?.oid));
  const removed = new Set(changed.filter((file) => !theirs.has(file)).map((file) => base.get(file)?.oid));
  // Each file's entry is theirs (stage 3), or the base's (stage 1) if they removed the file.
  const latest = new Map(conflicts.filter(({ stage }) => stage !== 2).map((entry) => [entry.file, entry]));
  return latest.size > 0 && [...latest.values()].every(({ oid, stage }) => (stage === 3 ? written : removed).has(oid));
}

function changedFiles({ top }: Repository, ...args: string[]): Promise<string[]> {
  return gitRecords(top, ['diff', '--name-only', '--no-renames', '-z', ...args, '--']);
}

/** `blocked` are the untracked files that git can't restore, because HEAD has others under their names. */
async function readStash(repository: Repository, name: string): Promise<{ stopped: StoppedMerge; blocked: string[] }> {
  const [commit] = await lookUp(repository, [`${name}^3`]);
  const blocked = commit ? await changedFiles(repository, '--diff-filter=M', commit, 'HEAD') : [];
  const inBoard = await readTree(repository, commit);
  const untracked = new Map([...inBoard].filter(([file]) => hasWorkingFile(repository.root, file)));
  const isFullyApplied = blocked.length === 0 && untracked.size === inBoard.size;
  const command = `git stash ${isFullyApplied ? 'drop' : 'show --include-untracked'}`;
  const next = name === 'stash@{0}' ? command : `${command} ${name}`;
  return {
    stopped: { operation: 'stash', commits: await commitsOfReplay(repository, name), untracked, next },
    blocked,
  };
}

/**
 * Finds a stash whose new task could not be restored because its ID was taken. Git applies the rest, and records no
 * conflict.
 */
async function halfAppliedStash(repository: Repository, name: string): Promise<StoppedMerge | undefined> {
  const { root, prefix } = repository;
  const { stopped, blocked } = await readStash(repository, name);
  const task = blocked.find((file) => file.startsWith(prefix) && isTaskFile(file));
  if (!task) return undefined;
  // If HEAD has this very task, the stash is an old one that was settled and never dropped.
  const uid = uidOf(`${await git(root, ['cat-file', 'blob', `${name}^3:${task}`])}`);
  if (uid && (await askGit(root, ['grep', '-lF', '-e', uid, 'HEAD', '--', 'tasks']))) return undefined;
  const modified = new Set(await changedFiles(repository, 'HEAD'));
  return (await changedFiles(repository, `${name}^`, name)).every((file) => modified.has(file)) ? stopped : undefined;
}

export async function findStashOrSquash(
  repository: Repository,
  index: IndexEntry[],
): Promise<StoppedMerge | undefined> {
  const conflicts = index.filter(({ stage }) => stage > 0);
  const listed = await gitRecords(repository.root, ['stash', 'list', '-z', '--format=%H']);
  const stashes = listed.map((_, position) => `stash@{${position}}`);
  if (conflicts.length === 0) return stashes[0] ? halfAppliedStash(repository, stashes[0]) : undefined;

  const squashed = /^commit ([0-9a-f]+)$/m.exec(readOrEmpty(repository.gitFolder, 'SQUASH_MSG'))?.[1];
  const commits = squashed && (await commitsOfMerge(repository, squashed));
  if (commits && (await explainsConflicts(repository, commits, conflicts))) {
    return { operation: 'squash', commits, next: 'git commit' };
  }
  for (const name of stashes) {
    const { stopped } = await readStash(repository, name);
    if (await explainsConflicts(repository, stopped.commits, conflicts)) return stopped;
  }
  throw gitError(
    'Board files are in conflict, but git has no record of the commits that they came from.',
    '`git checkout --merge FILE` merges one again, with the driver. Mend what is left by hand, then `git add` each.',
  );
}
