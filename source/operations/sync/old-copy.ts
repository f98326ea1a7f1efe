// A code branch from before the move still has `.agboard/`, and someone may have changed the board there since.

import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { readTree, type Tree } from '../../git/objects.ts';
import { lookUp, openRepository, sharedCommits } from '../../git/repository.ts';
import { askGit, git } from '../../git/run.ts';
import { type Edits, mergeBase, moveRefs, writeCommit } from '../../git/sync/commits.ts';
import { type Blob, differingFiles, isMainFile, isSyncable } from '../../merge/board/snapshots.ts';
import { hasMarkers } from '../../merge/file/merge-file.ts';
import { BOARD_FILE, BOARD_FOLDER } from '../../model/board.ts';
import { isOldCopy } from '../../store/find-board.ts';
import { scanFolder } from '../../store/sync/scan.ts';
import { readWorkingFile } from '../../store/working-files.ts';
import { withBoardLock } from '../../store/writing/lock.ts';
import { type BoardBranch, CODE_TRAILER, syncMessage, withChanges } from './board-branch.ts';
import { mergeTrees } from './take-in.ts';

/** The changes in an old copy that the board's branch has never had. `base` is the copy as last taken in. */
type LateChanges = { folder: string; codeCommit: string | undefined; base: Tree; edits: Edits };

const SCRATCH_REF = 'refs/agboard/old-copy';

/** The `.agboard/` of the checkout around `cwd`, if it is a copy of the synced board. */
export function oldCopyAround(branch: BoardBranch, cwd: string): string | undefined {
  const top = checkoutOf(cwd)?.top;
  const folder = top && path.join(top, branch.settings.subfolder, BOARD_FOLDER);
  return folder && isOldCopy(folder, branch.root) ? folder : undefined;
}

/** The latest commit of the code, behind `commit`, whose copy the board's branch has taken in. */
async function knownCodeCommit(branch: BoardBranch, top: string, commit: string): Promise<string | undefined> {
  const repository = await openRepository(top);
  const format = `--format=%(trailers:key=${CODE_TRAILER},valueonly)`;
  const log = await git(top, ['log', `--grep=^${CODE_TRAILER}: `, format, branch.tip ?? '', '--']);
  const named = `${log}`.match(/^[0-9a-f]{40,64}$/gm) ?? [];
  const asCommits = named.map((each) => `${each}^{commit}`);
  const present = (await lookUp(repository, asCommits)).flatMap((each) => each ?? []);
  // The named commits are missing if the clone that moved the board has not pushed its code yet.
  const known = present.length > 0 ? present : await sharedCommits(repository);
  return known.length > 0 ? mergeBase(top, commit, ...known) : undefined;
}

/**
 * Finds the late changes in the copy at `folder`, as it is on disk or in `commit`. A missing file is not taken for a
 * removal, since merging the commit that moved the board deletes every file that was not changed.
 */
export async function lateChanges(branch: BoardBranch, folder: string, commit?: string): Promise<LateChanges> {
  const { top = folder } = checkoutOf(folder) ?? {};
  const prefix = path.relative(top, folder).replaceAll(path.sep, '/');
  const copyIn = async (each: string | undefined): Promise<Tree> => {
    const folderTree = each && (await askGit(top, ['rev-parse', '--verify', '--quiet', `${each}:${prefix}`]));
    const tree = await readTree({ root: top }, folderTree);
    return new Map([...tree].filter(([file, { mode }]) => isSyncable(file) && mode.startsWith('100')));
  };
  const codeCommit = commit ?? (await askGit(top, ['rev-parse', '--verify', '--quiet', 'HEAD']));
  const base = await copyIn(codeCommit && (await knownCodeCommit(branch, top, codeCommit)));
  const files = commit ? await copyIn(commit) : scanFolder(folder, branch.settings.hashLength, false).files;
  // A BOARD.md that the base lacks may come from a second `init`, and its ID must not replace the project's.
  const changed = differingFiles(base, files).filter(
    (file) => files.has(file) && (file !== BOARD_FILE || base.has(file)),
  );
  const listed =
    changed.length > 0 ? await git(top, ['rev-list', '--objects', '--no-object-names', branch.tip ?? '', '--']) : '';
  const seen = new Set(`${listed}`.split('\n'));
  const edits: Edits = new Map();
  for (const file of changed) {
    const blob: Blob | undefined = files.get(file);
    const content = commit ? blob : readWorkingFile(folder, file);
    const isInConflict = Buffer.isBuffer(content) && isMainFile(file) && hasMarkers(`${content}`);
    if (content && !isInConflict && !seen.has(blob?.oid ?? '')) edits.set(file, content);
  }
  return { folder, codeCommit, base, edits };
}

export async function takeInLateChanges(branch: BoardBranch, { base, edits, codeCommit }: LateChanges): Promise<void> {
  if (edits.size === 0) return;
  const { repository, committer } = branch;
  // This commit becomes a parent of the merge, which tells every clone that these versions are taken in.
  const message = syncMessage("Board: take in changes from the code's copy", codeCommit);
  const other = await writeCommit(repository.root, { refs: [SCRATCH_REF], parents: [], edits, message, committer });
  await withBoardLock(branch.root, async (writer) => {
    await branch.commitFiles();
    const trees = { base, ours: branch.tree, theirs: withChanges(base, branch.changesOf(edits)) };
    await mergeTrees(branch, writer, trees, other, { idsKeptBy: 'ours' });
  });
  await moveRefs(repository.root, [SCRATCH_REF], undefined);
}
