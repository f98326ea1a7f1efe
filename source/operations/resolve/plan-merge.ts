// Reads the commits of a stopped merge, and works out the board that it should end with.

import { sharedCommits } from '../../git/default-branch.ts';
import { type IndexEntry, readTexts, readTree, settledTree } from '../../git/objects.ts';
import { lookUp, type Repository } from '../../git/repository.ts';
import { gitRecords } from '../../git/run.ts';
import type { StoppedMerge } from '../../git/stopped-merge.ts';
import { changedItems, type MergedBoard, mergeBoards } from '../../merge/board/merge-boards.ts';
import { highestId, settingsOf } from '../../merge/board/settings.ts';
import { itemOf, mainFileOf, type Tree } from '../../merge/board/snapshots.ts';
import { BOARD_FILE, refuseLaterFormat } from '../../model/board.ts';
import { highestIdIn, idsOfNewTasks } from '../../store/working-files.ts';
import type { CheckoutState } from './file-updates.ts';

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
