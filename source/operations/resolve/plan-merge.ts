// Reads the commits of a stopped merge, and works out the board that it should end with.

import { readOrEmpty } from '../../git/checkout.ts';
import { type IndexEntry, readTexts, readTree, settledTree } from '../../git/objects.ts';
import { lookUp, type Repository, sharedCommits } from '../../git/repository.ts';
import { askGit, git, gitError, gitRecords } from '../../git/run.ts';
import { commitsOfMerge, commitsOfReplay, type MergeCommits, type StoppedMerge } from '../../git/stopped-merge.ts';
import { changedItems, type MergedBoard, mergeBoards } from '../../merge/board/merge-boards.ts';
import { highestId, settingsOf } from '../../merge/board/settings.ts';
import { differingFiles, itemOf, mainFileOf, type Tree } from '../../merge/board/snapshots.ts';
import { isTaskFile } from '../../merge/file/kinds.ts';
import { uidOf } from '../../merge/file/merge-file.ts';
import { BOARD_FILE, refuseLaterFormat } from '../../model/board.ts';
import { hasWorkingFile, highestIdIn, idsOfNewTasks } from '../../store/working-files.ts';
import type { CheckoutState } from './file-updates.ts';

// `git stash pop` and `git merge --squash` keep no record of their commits, so those are worked out from the conflicts.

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

type PreparedMerge = {
  board: MergedBoard;
  checkout: CheckoutState;
  /** Every file that the merge writes or removes. */
  scope: string[];
  /** The IDs that this run gives out. A task that an earlier run renumbered keeps the ID it got then. */
  newIds: number[];
};

/** A renumbered task gets an ID that none of the boards in `roots` has used. */
export async function planMerge(
  repository: Repository,
  { commits, untracked = new Map() }: StoppedMerge,
  index: IndexEntry[],
  roots: string[],
): Promise<PreparedMerge> {
  // AUTO_MERGE is the tree that git wrote to the working folder, markers and all. Not every git keeps it.
  const [[autoMerge], sharedTips, undone, modified] = await Promise.all([
    lookUp(repository, ['AUTO_MERGE']),
    sharedCommits(repository),
    gitRecords(repository.root, ['ls-files', '--resolve-undo', '-z']),
    gitRecords(repository.root, ['ls-files', '--modified', '-z']),
  ]);
  const read = (commit: string | undefined): Promise<Tree> => readTree(repository, commit);
  const withUntracked = (tree: Tree): Tree => new Map([...untracked, ...tree]);
  const [base, ours, theirs, shared, merged] = await Promise.all([
    read(commits.base),
    read(commits.ours),
    read(commits.theirs).then(withUntracked),
    Promise.all(sharedTips.map(read)),
    read(autoMerge).then(withUntracked),
  ]);
  const staged = withUntracked(settledTree(index));
  const leftByGit = autoMerge ? merged : staged;
  const sides = [base, ours, theirs];
  const changed = changedItems({ base, ours, theirs });
  const textFiles = [BOARD_FILE, ...[...changed].map(mainFileOf)];
  const blobs = [...sides, ...shared, leftByGit].flatMap((tree) => textFiles.map((file) => tree.get(file)));
  const textOf = await readTexts(repository, blobs);
  const settings = settingsOf([ours, theirs, ...shared], textOf);
  for (const each of settingsOf([ours, theirs], textOf)) refuseLaterFormat(each);

  const earlierIds = idsOfNewTasks(repository.root, (file) => sides.some((tree) => tree.has(file)));
  const highest = highestId(roots.map(highestIdIn), [...sides, ...shared], settings);
  const newIds: number[] = [];
  const freeIdFor = (uid: string): number => {
    const id = earlierIds.get(uid) ?? highest + newIds.length + 1;
    if (id > highest) newIds.push(id);
    return id;
  };
  const board = mergeBoards({ base, ours, theirs }, changed, { shared, textOf, freeIdFor });

  const unmerged = new Set(index.filter(({ stage }) => stage > 0).map(({ file }) => file));
  const stagedByHand = new Set(undone.map((record) => record.slice(record.indexOf('\t') + 1)));
  const fromGit = [...leftByGit.keys(), ...unmerged].filter((file) => changed.has(itemOf(file) ?? ''));
  return {
    board,
    checkout: {
      leftByGit,
      staged,
      unmerged,
      modified: new Set([...modified, ...untracked.keys()]),
      stagedByHand,
      sides,
      textOf,
    },
    scope: [...new Set([...board.files.keys(), ...fromGit])].sort(),
    newIds,
  };
}
