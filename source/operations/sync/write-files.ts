// Brings the live files from one commit to the next. Safe to run again after a kill, and keeps every edit made since.
import { isContentOf, oidOf, readBlobs } from '../../git/objects.ts';
import type { Changes } from '../../git/sync/commits.ts';
import { isMainFile, taskIdIn } from '../../merge/board/snapshots.ts';
import { otherVersionOf } from '../../merge/board/sync-merge.ts';
import { mergeVersions, uidOf } from '../../merge/file/merge-file.ts';
import { BOARD_FILE, taskFile } from '../../model/board.ts';
import { rememberId } from '../../store/local/local-state.ts';
import { highestIdIn, putWorkingFile, readWorkingFile, removeWorkingFile } from '../../store/working-files.ts';
import type { Writer } from '../../store/writing/atomic.ts';
import type { BoardBranch } from './board-branch.ts';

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

export async function writeFiles(branch: BoardBranch, writer: Writer, changes: Changes): Promise<void> {
  const { root, tree, repository } = branch;
  const files = [...changes.keys()];
  const contentOf = await readBlobs(
    repository,
    files.flatMap((file) => [tree.get(file), changes.get(file)]),
  );
  // The incoming IDs are reserved first, so that `add` can't reuse one if this run is killed halfway.
  rememberId(
    root,
    files.reduce((highest, file) => Math.max(highest, taskIdIn(file) ?? 0), 0),
  );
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
