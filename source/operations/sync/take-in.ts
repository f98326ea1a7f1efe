// Merges another commit of the board into the branch and the live files. It never stops for a person.

import { isContentOf, oidOf, readBlobs, readTexts, readTree, type Tree } from '../../git/objects.ts';
import { RemoteError } from '../../git/remote.ts';
import { type Changes, changesBetween, type Edits, mergeBase, moveRefs, sizesOf } from '../../git/sync/commits.ts';
import { changedItems, mergeForSync, otherVersionOf } from '../../merge/board/merge-boards.ts';
import { highestId, settingsOf } from '../../merge/board/settings.ts';
import { isMainFile, mainFileOf, refusedChanges, type Three, taskIdIn } from '../../merge/board/snapshots.ts';
import { mergeVersions, uidOf } from '../../merge/file/merge-file.ts';
import { BOARD_BRANCH, BOARD_FILE, refuseLaterFormat, taskFile } from '../../model/board.ts';
import { hasBoardFile } from '../../store/create-board.ts';
import { rememberId } from '../../store/local/local-state.ts';
import { readSyncState, updateSyncState } from '../../store/sync/state.ts';
import { highestIdIn, putWorkingFile, readWorkingFile, removeWorkingFile } from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import { withBoardLock } from '../../store/writing/lock.ts';
import { noteRenumbering } from '../claims/renumbered.ts';
import { type BoardBranch, bringsForeignHistory, syncMessage, withChanges } from './board-branch.ts';

// Brings the live files from one commit to the next. Safe to run again after a kill, and keeps every edit made since.

/** The three contents of a file that someone changed after the sync had looked at it. */
type LateEdit = { file: string; old: Buffer | undefined; edited: Buffer; wanted: Buffer };

function overwrite(writer: Writer, file: string, content: Buffer | string): void {
  putWorkingFile(writer, file, content, readWorkingFile(writer.root, file));
}

/**
 * Merges a late edit with the incoming version, or keeps it as an attachment. `newFileOf` finds a renumbered task's
 * file.
 */
function keepLateEdit(
  writer: Writer,
  { file, old, edited, wanted }: LateEdit,
  newFileOf: (uid: string | undefined) => string | undefined,
): void {
  const uid = uidOf(`${edited}`);
  const isSameItem = uid === uidOf(`${wanted}`);
  let home = file;
  if (isMainFile(file) && !isSameItem) home = newFileOf(uid) ?? taskFile(highestIdIn(writer.root) + 1);
  const theirs = home === file ? wanted : (readWorkingFile(writer.root, home) ?? edited);
  const base = old && uidOf(`${old}`) === uid ? `${old}` : undefined;
  const versions = { file: home, base, ours: `${edited}`, theirs: `${theirs}`, isSync: true };
  const merged = isMainFile(file) ? mergeVersions(versions) : undefined;
  if (merged?.isClean) overwrite(writer, home, merged.text);
  else overwrite(writer, otherVersionOf(home, oidOf(edited, 40)), edited);
  if (home !== file || !merged?.isClean) putWorkingFile(writer, file, wanted, edited);
}

async function writeFiles(branch: BoardBranch, writer: Writer, changes: Changes): Promise<void> {
  const { root, tree, repository } = branch;
  const files = [...changes.keys()];
  const blobs = files.flatMap((file) => [tree.get(file), changes.get(file)]);
  const contentOf = await readBlobs(repository, blobs);
  // The incoming IDs are reserved first, so that `add` can't reuse one if this run is killed halfway.
  const highestIncoming = files.reduce((highest, file) => Math.max(highest, taskIdIn(file) ?? 0), 0);
  rememberId(root, highestIncoming);
  const newFileOf = (uid: string | undefined): string | undefined =>
    uid && files.find((file) => isMainFile(file) && uidOf(`${contentOf(changes.get(file)) ?? ''}`) === uid);
  // The order makes a kill harmless: removals, which free names; new files, so that a renumbered task exists before its
  // old file is overwritten; changed files; and last BOARD.md, which marks a join as complete.
  const turnOf = (file: string): number =>
    [!changes.get(file), file !== BOARD_FILE && !tree.has(file), file !== BOARD_FILE, true].indexOf(true);

  for (const file of files.sort((left, right) => turnOf(left) - turnOf(right))) {
    const current = readWorkingFile(root, file);
    const wanted = contentOf(changes.get(file));
    if (isContentOf(changes.get(file), current)) continue;
    if (current && !isContentOf(tree.get(file), current)) {
      // The file has an edit that is in no commit. If the other side removed the file, it simply stays.
      if (wanted) keepLateEdit(writer, { file, old: contentOf(tree.get(file)), edited: current, wanted }, newFileOf);
    } else if (wanted) putWorkingFile(writer, file, wanted, current);
    else removeWorkingFile(writer, file);
  }
}

export type TakeInOptions = {
  /** The `uid`s of new tasks whose IDs nobody has been told yet, so that renumbering them leaves no note. */
  unannounced?: ReadonlySet<string> | undefined;
  /** Skips committing the live files first. An edit that is in no commit is still kept, by `writeFiles`. */
  isCommitted?: boolean;
  /** Whose task keeps an ID that both sides have given out. The other commit's, by default. */
  idsKeptBy?: 'ours' | 'theirs';
};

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
  const blobs = sides.flatMap((tree) => textFiles.map((file) => tree.get(file)));
  const textOf = await readTexts(branch.repository, blobs);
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
  const message = syncMessage(`Board: merge${moves && `\n${moves}`}`);
  const commit = await branch.commit(await branch.leadingRefs(), result, message, other);
  branch.renumbered.push(...merged.renumbered);
  const announced = merged.renumbered.filter(({ uid }) => !unannounced?.has(uid));
  noteRenumbering(branch.root, announced);
  await advance(branch, writer, commit, branch.changesOf(result));
}

/** Whether `theirs` lacks the commit that the remote had before, as after a forced push. */
async function isRewritten({ root, repository }: BoardBranch, theirs: string, base: string): Promise<boolean> {
  const { remoteTip } = readSyncState(root);
  if (!remoteTip || remoteTip === base) return false;
  return (await mergeBase(repository.root, theirs, remoteTip)) !== remoteTip;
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
    const trees = { base: baseTree, ours: tree, theirs: withChanges(baseTree, changes) };
    await mergeTrees(branch, writer, trees, theirs, options);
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
