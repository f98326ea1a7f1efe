// Merges another commit of the board into the branch and the live files. It never stops for a person.
import { readTexts, readTree, type Tree } from '../../git/objects.ts';
import { type Changes, changesBetween, type Edits, mergeBase, moveRefs, sizesOf } from '../../git/sync/commits.ts';
import { RemoteError } from '../../git/sync/remote.ts';
import { changedItems } from '../../merge/board/merge-boards.ts';
import { highestId, settingsOf } from '../../merge/board/settings.ts';
import { mainFileOf, type Three } from '../../merge/board/snapshots.ts';
import { mergeForSync } from '../../merge/board/sync-merge.ts';
import { refusedChanges } from '../../merge/board/syncable.ts';
import { BOARD_BRANCH, BOARD_FILE, refuseLaterFormat } from '../../model/board.ts';
import { hasBoardFile } from '../../store/create-board.ts';
import { readSyncState, updateSyncState } from '../../store/sync/state.ts';
import { highestIdIn } from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import { acquireLock } from '../../store/writing/lock.ts';
import { noteRenumbering } from '../claims/renumbered.ts';
import { type BoardBranch, syncMessage, withChanges } from './board-branch.ts';
import { bringsForeignHistory } from './foreign-history.ts';
import { writeFiles } from './write-files.ts';

export type TakeInOptions = {
  /** The `uid`s of new tasks whose IDs nobody has been told yet, so that renumbering them leaves no note. */
  unannounced?: ReadonlySet<string> | undefined;
  /** Skips committing the live files first. An edit that is in no commit is still kept, by `writeFiles`. */
  isCommitted?: boolean;
  /** Whose task keeps an ID that both sides have given out. The other commit's, by default. */
  idsKeptBy?: 'ours' | 'theirs';
};

export async function withBoardLock<T>(root: string, work: (writer: Writer) => Promise<T>): Promise<T> {
  const lock = await acquireLock(root);
  try {
    return await work({ root, lock });
  } finally {
    lock.release();
  }
}

/** Takes the files that must not be written out of `changes`, and says whether there were any. */
async function dropRefused({ root, repository, tree }: BoardBranch, changes: Changes): Promise<boolean> {
  const blobs = [...changes.values()].flatMap((blob) => (blob?.mode.startsWith('100') ? blob : []));
  const refused = refusedChanges(tree, changes, await sizesOf(repository.root, blobs));
  const settings = changes.get(BOARD_FILE);
  if (settings && !refused.has(BOARD_FILE)) {
    const [read] = settingsOf([new Map([[BOARD_FILE, settings]])], await readTexts(repository, [settings]));
    if (read) refuseLaterFormat(read);
    else refused.set(BOARD_FILE, "it can't be read");
  }
  for (const file of refused.keys()) changes.delete(file);
  if (refused.size > 0) updateSyncState(root, { refused: [...refused].map(([file, reason]) => `${file} (${reason})`) });
  return refused.size > 0;
}

/** `MERGE_REF` moves first and the files follow, so that `finishInterruptedMerge` can complete a run that was killed. */
async function advance(branch: BoardBranch, writer: Writer, commit: string, changes: Changes): Promise<void> {
  await writeFiles(branch, writer, changes);
  for (const file of changes.keys()) if (!branch.replaced.has(file)) branch.replaced.set(file, branch.tree.get(file));
  await branch.moveTo(commit, withChanges(branch.tree, changes));
}

/** Merges the trees, commits the result with `other` as its second parent, and writes it to the live files. */
export async function mergeTrees(
  branch: BoardBranch,
  writer: Writer,
  trees: Three<Tree>,
  other: string,
  { unannounced, idsKeptBy = 'theirs' }: TakeInOptions = {},
): Promise<void> {
  const sides = Object.values(trees);
  const textFiles = [BOARD_FILE, ...[...changedItems(trees)].map(mainFileOf)];
  const textOf = await readTexts(
    branch.repository,
    sides.flatMap((tree) => textFiles.map((file) => tree.get(file))),
  );
  let highest: number | undefined;
  const freeIdFor = (): number => {
    highest = (highest ?? highestId([highestIdIn(branch.root)], sides, settingsOf(sides, textOf))) + 1;
    return highest;
  };
  const merged = mergeForSync(trees, { textOf, freeIdFor, unannounced, shared: [trees[idsKeptBy]] });
  const result: Edits = new Map(
    [...merged.edits].map(([file, edit]) => [file, typeof edit === 'string' ? Buffer.from(edit) : edit]),
  );
  const moves = merged.renumbered.map(({ from, to }) => `\n- Task ${from} is now task ${to}`).join('');
  const commit = await branch.commit(
    await branch.leadingRefs(),
    result,
    syncMessage(`Board: merge${moves && `\n${moves}`}`),
    other,
  );
  branch.renumbered.push(...merged.renumbered);
  noteRenumbering(
    branch.root,
    merged.renumbered.filter(({ uid }) => !unannounced?.has(uid)),
  );
  await advance(branch, writer, commit, branch.changesOf(result));
}

/** Whether `theirs` lacks the commit that the remote had before, as after a forced push. */
async function isRewritten({ root, repository }: BoardBranch, theirs: string, base: string): Promise<boolean> {
  const { remoteTip } = readSyncState(root);
  return (
    Boolean(remoteTip) &&
    remoteTip !== base &&
    (await mergeBase(repository.root, theirs, remoteTip ?? '')) !== remoteTip
  );
}

export function foreignRemoteError(remote: string): RemoteError {
  return new RemoteError(
    `The branch ${BOARD_BRANCH} on ${remote} has the code's history, so nothing is taken from it. After \`git push ${remote} --delete ${BOARD_BRANCH}\`, a clone that has the board sends it again.`,
  );
}

export function takeIn(branch: BoardBranch, theirs: string, options: TakeInOptions = {}): Promise<void> {
  return withBoardLock(branch.root, async (writer) => {
    if (!options.isCommitted && hasBoardFile(branch.root)) await branch.commitFiles();
    const { repository, tip, tree } = branch;
    const base = tip && (await mergeBase(repository.root, tip, theirs));
    if (base === theirs) return;
    const remote = theirs === branch.fetched ? branch.remote?.remote : undefined;
    if (remote && (await bringsForeignHistory(repository, theirs, tip))) throw foreignRemoteError(remote);
    const changes: Changes = base
      ? await changesBetween(repository.root, base, theirs)
      : await readTree(repository, theirs);
    let isAltered = await dropRefused(branch, changes);
    if (remote && base && (await isRewritten(branch, theirs, base))) {
      // After a forced push, a missing file is no sign that someone removed it, so it stays.
      for (const [file, blob] of changes) if (!blob) isAltered = changes.delete(file);
    }
    if (base === tip && !isAltered) {
      await moveRefs(repository.root, await branch.leadingRefs(), theirs);
      return advance(branch, writer, theirs, changes);
    }
    if (!tip) {
      // A joining clone has no commit yet, and a merge needs a first parent, so it gets an empty one.
      await branch.moveTo(await branch.commit(await branch.leadingRefs(), new Map(), syncMessage('Board: join')), tree);
    }
    const baseTree = tip && base ? withChanges(tree, await changesBetween(repository.root, tip, base)) : new Map();
    await mergeTrees(
      branch,
      writer,
      { base: baseTree, ours: tree, theirs: withChanges(baseTree, changes) },
      theirs,
      options,
    );
  });
}

/** Takes in what the live files lack: a merge that was killed halfway, or commits made on the branch by hand. */
export async function finishInterruptedMerge(branch: BoardBranch): Promise<void> {
  const { merging, head, repository } = branch;
  for (const commit of new Set([merging, branch.isHeadForeign ? undefined : head])) {
    const { tip } = branch;
    if (!commit || commit === tip) continue;
    const base = tip && (await mergeBase(repository.root, tip, commit));
    // A killed merge leaves some files written, and committing those would pass them off as someone's edits.
    const isCommitted = Boolean(tip) && base === tip;
    if (base !== commit)
      await takeIn(branch, commit, { isCommitted, idsKeptBy: commit === merging ? 'theirs' : 'ours' });
  }
  if (head && !branch.isHeadForeign) branch.accountedFor.add(head);
  if (branch.tip && head !== branch.tip && (await branch.mayMoveHead())) await branch.moveTo(branch.tip, branch.tree);
}
