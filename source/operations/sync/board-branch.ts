// A synced board's live files and the branch that versions them. Whoever opens it holds the sync's lock.

import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { isContentOf, oidOf, readTexts, readTree, type Tree } from '../../git/objects.ts';
import type { RemoteBranch } from '../../git/remote.ts';
import { lookUp } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import {
  type Changes,
  clearAbandonedLocks,
  committerIn,
  type Edits,
  moveRefs,
  readBranch,
  readRefs,
  writeCommit,
} from '../../git/sync/commits.ts';
import { trackingRef } from '../../git/tracking-ref.ts';
import { changeLines, commitMessage } from '../../merge/board/commit-message.ts';
import type { Renumbering } from '../../merge/board/merge-boards.ts';
import { settingsOf } from '../../merge/board/settings.ts';
import { type Blob, differingFiles, itemOf, mainFileOf, taskIdIn } from '../../merge/board/snapshots.ts';
import { BOARD_BRANCH, BOARD_FILE, type BoardSettings } from '../../model/board.ts';
import { loadSettings } from '../../store/reading/read-items.ts';
import { readSyncSettings, repositoryFolderOf, type SyncSettings } from '../../store/sync/home.ts';
import { scanFolder } from '../../store/sync/scan.ts';
import { readCachedTree, saveCachedTree } from '../../store/sync/state.ts';
import { readWorkingFile } from '../../store/working-files.ts';
import { inertForCommit } from '../../text/commit-text.ts';

// Telling the board's commits from the code's, after someone has reset the board's branch to the code or merged that in.

/** Every commit that a sync makes has this trailer. */
const SYNC_TRAILER = 'Agboard-Sync';

/** Undefined unless the commit has a board at its top. */
export async function settingsAt(repository: { root: string }, commit: string): Promise<BoardSettings | undefined> {
  const [oid] = await lookUp(repository, [`${commit}:${BOARD_FILE}`]);
  const blob = oid ? { mode: '100644', oid } : undefined;
  return blob && settingsOf([new Map([[BOARD_FILE, blob]])], await readTexts(repository, [blob]))[0];
}

/** Whether `commit` adds a history to that of `known` which neither a sync nor a board began. */
export async function bringsForeignHistory(
  repository: { root: string },
  commit: string,
  known: string | undefined,
): Promise<boolean> {
  const byHand = async (...args: string[]): Promise<string[]> =>
    `${await git(repository.root, ['rev-list', '--invert-grep', `--grep=^${SYNC_TRAILER}: `, ...args, '--'])}`
      .split('\n')
      .filter(Boolean);
  // A clone that joins accepts whatever the other clones have synced on top of.
  if (!known && (await byHand(`${commit}^!`)).length === 0) return false;
  for (const first of await byHand('--max-parents=0', commit, ...(known ? [`^${known}`] : []))) {
    if (!(await settingsAt(repository, first))) return true;
  }
  return false;
}

export const BRANCH_REF = `refs/heads/${BOARD_BRANCH}`;
/** The commit that the live files build on. */
export const FILES_REF = 'refs/agboard/board-files';
/** Like `FILES_REF`, but it moves before a merge is written to the files, so a killed merge can be finished. */
export const MERGE_REF = 'refs/agboard/board-merge';
/** In a commit that took files from the code's `.agboard/`, this trailer names the code's commit. */
export const CODE_TRAILER = 'Agboard-Code';

/** A commit of more files than this names its tasks without their titles, which take time to read. */
const DESCRIBED_FILES = 200;

export function withChanges(tree: Tree, changes: Changes): Tree {
  const changed = new Map(tree);
  for (const [file, blob] of changes) {
    if (blob) changed.set(file, blob);
    else changed.delete(file);
  }
  return changed;
}

/**
 * The trailer is random because two clones could otherwise make the very same commit, and both would think that their
 * push had won.
 */
export function syncMessage(message: string, codeCommit?: string): string {
  const trailers = [
    `${SYNC_TRAILER}: ${randomBytes(8).toString('hex')}`,
    ...(codeCommit ? [`${CODE_TRAILER}: ${codeCommit}`] : []),
  ];
  return `${message.replace(/$/m, ' [skip ci]')}\n\n${trailers.join('\n')}\n`;
}

export class BoardBranch {
  readonly settings: SyncSettings;
  /** Where git runs. */
  readonly repository: { root: string };
  readonly remote: RemoteBranch | undefined;
  /** The commit at `FILES_REF`, and its files. */
  tip: string | undefined;
  tree: Tree = new Map();
  /** Where `MERGE_REF` and the branch were when it was opened. */
  merging: string | undefined;
  head: string | undefined;
  /** Commits that are taken in, or that this sync wrote. The branch is moved only from one of these. */
  readonly accountedFor: Set<string> = new Set();
  /** The branch has the code's history, so it is neither taken in nor moved. */
  isHeadForeign = false;
  /** The earlier version of each file that a merge has changed since the branch was opened. */
  readonly replaced: Changes = new Map();
  readonly renumbered: Renumbering[] = [];
  /** The remote's branch, as last fetched or pushed. */
  fetched: string | undefined;
  /** Live files that the last commit had to leave out, with the reason. */
  skipped = new Map<string, string>();
  committer = '';
  private cachedTip: string | undefined;

  private constructor(readonly root: string) {
    this.settings = readSyncSettings(root);
    this.repository = { root: repositoryFolderOf(root) };
    const { remote } = this.settings;
    this.remote = remote === null ? undefined : { ...this.repository, remote, branch: BOARD_BRANCH };
  }

  static async open(root: string, { isReadOnly = false } = {}): Promise<BoardBranch> {
    const branch = new BoardBranch(root);
    const { remote, repository } = branch;
    const refs = [FILES_REF, MERGE_REF, BRANCH_REF, ...(remote ? [trackingRef(remote.remote, BOARD_BRANCH)] : [])];
    if (!isReadOnly) await clearAbandonedLocks(path.dirname(root), refs);
    const [[tip, merging, head, fetched], committer] = await Promise.all([
      readRefs(repository.root, refs),
      committerIn(repository.root),
    ]);
    const cached = tip ? readCachedTree(root, tip) : undefined;
    const tree = cached ?? (await readTree(repository, tip));
    return Object.assign(branch, {
      tip,
      tree,
      fetched,
      committer,
      merging,
      head,
      accountedFor: new Set(tip ? [tip] : []),
      isHeadForeign: head && head !== tip ? await bringsForeignHistory(repository, head, tip) : false,
      cachedTip: cached && tip,
    });
  }

  /** If a checked-out branch moved, the person's next commit there would undo all that the move brought. */
  async mayMoveHead(): Promise<boolean> {
    const { commit, isCheckedOut } = await readBranch(this.repository.root, path.dirname(this.root), BOARD_BRANCH);
    return !isCheckedOut && (!commit || this.accountedFor.has(commit));
  }

  /** The refs to move to a new commit before the live files are changed to match it. */
  async leadingRefs(): Promise<string[]> {
    return (await this.mayMoveHead()) ? [MERGE_REF, BRANCH_REF] : [MERGE_REF];
  }

  /** The live files as a commit would have them. One that can't be synced stays as it was last committed. */
  liveTree(): Tree {
    const { files, skipped } = scanFolder(this.root, this.settings.hashLength);
    this.skipped = skipped;
    for (const name of skipped.keys()) {
      for (const [file, blob] of this.tree) if (`${file}/`.startsWith(`${name}/`)) files.set(file, blob);
    }
    return files;
  }

  /** Commits what has changed in the live files. Needs the board's lock. Gives a line for each change. */
  async commitFiles(): Promise<string[]> {
    // Pushing a broken or missing BOARD.md would stop every clone.
    loadSettings(this.root);
    const live = this.liveTree();
    const contents = new Map<string, Buffer | undefined>();
    for (const file of differingFiles(this.tree, live).sort()) {
      const bytes = live.has(file) ? readWorkingFile(this.root, file) : undefined;
      if (!isContentOf(this.tree.get(file), bytes)) contents.set(file, bytes);
    }
    return contents.size > 0 ? this.commitContents(contents) : [];
  }

  /** Commits that version of one live file, without a look at the others. */
  commitFile(file: string, bytes: Buffer): Promise<string[]> {
    return this.commitContents(new Map([[file, bytes]]));
  }

  private async commitContents(contents: Map<string, Buffer | undefined>): Promise<string[]> {
    const changes = this.changesOf(contents);
    const [described, refs] = await Promise.all([
      this.describe([...contents.keys()], this.tree, withChanges(this.tree, changes), contents),
      this.leadingRefs(),
    ]);
    const lines = described.map(inertForCommit);
    const message = syncMessage(commitMessage(lines), this.tip ? undefined : this.settings.movedFrom);
    this.tip = await this.commit([FILES_REF, ...refs], contents, message);
    this.tree = withChanges(this.tree, changes);
    return lines;
  }

  /** Writes a commit whose parent is `tip`, with `other` as the second parent of a merge. */
  async commit(refs: string[], edits: Edits, message: string, other?: string): Promise<string> {
    const parents = [this.tip, other].flatMap((parent) => parent ?? []);
    const commit = await writeCommit(this.repository.root, {
      refs,
      parents,
      edits,
      message,
      committer: this.committer,
    });
    this.accountedFor.add(commit);
    return commit;
  }

  changesOf(edits: Edits): Changes {
    const blobOf = (bytes: Buffer): Blob => ({ mode: '100644', oid: oidOf(bytes, this.settings.hashLength) });
    return new Map([...edits].map(([file, edit]) => [file, Buffer.isBuffer(edit) ? blobOf(edit) : edit]));
  }

  /** Records that the live files now build on `commit`. It changes no file. */
  async moveTo(commit: string | undefined, tree: Tree): Promise<void> {
    if (commit) this.accountedFor.add(commit);
    await moveRefs(this.repository.root, [FILES_REF, ...(await this.leadingRefs())], commit);
    this.tip = commit;
    this.tree = tree;
  }

  close(): void {
    if (this.tip && this.tip !== this.cachedTip) saveCachedTree(this.root, this.tip, this.tree);
  }

  /** A line for each task, epic or other file that has been taken in since the branch was opened. */
  async describeArrivals(): Promise<string[]> {
    const before = withChanges(this.tree, this.replaced);
    const [oldIds, newIds] = [this.renumbered.map(({ from }) => from), this.renumbered.map(({ to }) => to)];
    // The task that now has a renumbered task's old ID is listed as added, not as changed.
    for (const file of before.keys()) if (oldIds.includes(taskIdIn(file) ?? 0)) before.delete(file);
    // A clone that joins also receives BOARD.md and the other top-level files, which are not worth listing.
    const isNews = (file: string): boolean =>
      !newIds.includes(taskIdIn(file) ?? 0) && (before.has(BOARD_FILE) || file.includes('/'));
    const files = differingFiles(before, this.tree).filter(isNews);
    const moves = this.renumbered.map(({ from, to, title }) => `Task ${from} is now task ${to}: ${title}`);
    return [...moves, ...(await this.describe(files, before, this.tree))];
  }

  /** `contents` has the files of `after` that git does not have yet. */
  private async describe(
    files: string[],
    before: Tree,
    after: Tree,
    contents: Map<string, Buffer | undefined> = new Map(),
  ): Promise<string[]> {
    const mainFiles = files.length > DESCRIBED_FILES ? [] : files.flatMap((file) => itemOf(file) ?? []).map(mainFileOf);
    const stored = mainFiles.flatMap((file) => [before.get(file), contents.has(file) ? undefined : after.get(file)]);
    const storedText = await readTexts(this.repository, stored);
    const newTexts = new Map(mainFiles.map((file) => [after.get(file)?.oid, contents.get(file)?.toString()]));
    const textOf = (blob: Blob | undefined): string | undefined => blob && (newTexts.get(blob.oid) ?? storedText(blob));
    return changeLines(files, before, after, textOf);
  }
}
