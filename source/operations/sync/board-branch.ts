// A synced board's live files and the branch that versions them. Whoever opens it holds the sync's lock.
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { isContentOf, oidOf, readTexts, readTree, type Tree } from '../../git/objects.ts';
import {
  type Changes,
  clearAbandonedLocks,
  committerIn,
  type Edits,
  moveRefs,
  readRefs,
  writeCommit,
} from '../../git/sync/commits.ts';
import type { RemoteBranch } from '../../git/sync/remote.ts';
import { trackingRef } from '../../git/tracking-ref.ts';
import { type Blob, differingFiles, itemOf, mainFileOf } from '../../merge/board/snapshots.ts';
import { BOARD_BRANCH } from '../../model/board.ts';
import { loadSettings } from '../../store/reading/read-items.ts';
import { readSyncSettings, repositoryFolderOf, type SyncSettings } from '../../store/sync/home.ts';
import { scanFolder } from '../../store/sync/scan.ts';
import { readCachedTree, saveCachedTree } from '../../store/sync/tree-cache.ts';
import { readWorkingFile } from '../../store/working-files.ts';
import { commitMessage, describeChanges } from '../versioning/commit-message.ts';

export const BRANCH_REF = `refs/heads/${BOARD_BRANCH}`;
/** The commit that the live files build on. It is behind the branch only while a merge is being written to them. */
export const FILES_REF = 'refs/agboard/board-files';
/** In a commit that took files from the code's `.agboard/`, this trailer names the code's commit. */
export const CODE_TRAILER = 'Agboard-Code';

/** Titles are looked up for a commit of up to this many files. */
const DESCRIBED_FILES = 200;

export function withChanges(tree: Tree, changes: Changes): Tree {
  const changed = new Map(tree);
  for (const [file, blob] of changes) {
    if (blob) changed.set(file, blob);
    else changed.delete(file);
  }
  return changed;
}

/** The random trailer makes two clones' commits differ, since a remote would accept identical ones from both. */
export function syncMessage(message: string, codeCommit?: string): string {
  const trailers = [
    `Agboard-Sync: ${randomBytes(8).toString('hex')}`,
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
  /** The branch, if it was not at `tip` when it was opened. */
  movedTo: string | undefined;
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
    const refs = [FILES_REF, BRANCH_REF, ...(remote ? [trackingRef(remote.remote, BOARD_BRANCH)] : [])];
    if (!isReadOnly) await clearAbandonedLocks(path.dirname(root), refs);
    const [[tip, head, fetched], committer] = await Promise.all([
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
      movedTo: head === tip ? undefined : head,
      cachedTip: cached && tip,
    });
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
    const lines = await this.describe(contents);
    const message = syncMessage(commitMessage(lines), this.tip ? undefined : this.settings.movedFrom);
    this.tip = await this.commit([FILES_REF, BRANCH_REF], contents, message);
    this.tree = withChanges(this.tree, this.changesOf(contents));
    return lines;
  }

  /** On top of `tip`, and of `other` for a merge. */
  commit(refs: string[], edits: Edits, message: string, other?: string): Promise<string> {
    const parents = [this.tip, other].flatMap((parent) => parent ?? []);
    return writeCommit(this.repository.root, { refs, parents, edits, message, committer: this.committer });
  }

  changesOf(edits: Edits): Changes {
    const blobOf = (bytes: Buffer): Blob => ({ mode: '100644', oid: oidOf(bytes, this.settings.hashLength) });
    return new Map([...edits].map(([file, edit]) => [file, Buffer.isBuffer(edit) ? blobOf(edit) : edit]));
  }

  /** Declares that the live files build on that commit. */
  async moveTo(commit: string | undefined, tree: Tree): Promise<void> {
    await moveRefs(this.repository.root, [FILES_REF, BRANCH_REF], commit);
    this.tip = commit;
    this.tree = tree;
  }

  close(): void {
    if (this.tip && this.tip !== this.cachedTip) saveCachedTree(this.root, this.tip, this.tree);
  }

  private async describe(contents: Map<string, Buffer | undefined>): Promise<string[]> {
    const changes = this.changesOf(contents);
    const files = [...contents.keys()];
    const mainFiles = files.length > DESCRIBED_FILES ? [] : files.flatMap((file) => itemOf(file) ?? []).map(mainFileOf);
    const storedText = await readTexts(
      this.repository,
      mainFiles.map((file) => this.tree.get(file)),
    );
    const newTexts = new Map(mainFiles.map((file) => [changes.get(file)?.oid, contents.get(file)?.toString()]));
    const textOf = (blob: Blob | undefined): string | undefined => blob && (newTexts.get(blob.oid) ?? storedText(blob));
    return describeChanges(files, this.tree, withChanges(this.tree, changes), textOf);
  }
}
