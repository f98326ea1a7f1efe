// What a worktree holds just now, as a tree, made without touching its index or its files.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { isPlaceholder } from '../../processes/sandbox/placeholders.ts';
import { checkoutOf, readOrEmpty } from '../checkout.ts';
import { withIndexCopy } from '../index-copy.ts';
import { trackingRef } from '../tracking-ref.ts';
import {
  askGit,
  git,
  gitLine,
  gitRecords,
  isAncestor,
  isInside,
  makeCommit,
  step,
  treeOf,
  type Workplace,
} from './ask.ts';
import { headLog, isOwnCommit, type Place } from './commits.ts';
import { refuseForeignSettings } from './nested.ts';
import { changesBetween, type Entries, type FileChange, hasChange, replay, withEntries, withFilesOf } from './trees.ts';

type Subject = Place & {
  /** The branch that the work is for, on `remote` if that is set, and the commit that it was last brought up to. */
  into: string;
  remote?: string | undefined;
  base: string;
  /** A folder whose edits are no part of the work. */
  boardPath: string;
  /** Never part of any tree. */
  copiedFiles: string[];
  setupEdits: Record<string, { after: string; before?: string | undefined }>;
  /** Stands in for the files while a command may be changing them. */
  restoreTo?: string | undefined;
};

export type Snapshot = {
  head: string;
  headTree: string;
  isOnBranch: boolean;
  /** The commit of the target that the files stand on. */
  base: string;
  /** The work: the files without the edits of the setup, or those in the board's folder. */
  tree: string;
  /** `tree` with the edits in the board's folder. */
  fullTree: string;
  /** `fullTree` with the setup's edits. */
  presentTree: string;
  changes: FileChange[];
};

/**
 * The recorded base, unless the agent has used git to move. A soft reset moves HEAD and no file, so HEAD alone can't be
 * believed: taking too new a base would turn what landed in between into deletions. Too old a base is harmless.
 */
async function baseOf(folder: string, head: string, files: string, subject: Subject): Promise<string> {
  const { base, into, remote } = subject;
  if (head === base) return base;
  // With two more commits, git takes the newest one that HEAD shares with either. That survives a rewritten target.
  const shared = await askGit(folder, [
    'merge-base',
    head,
    base,
    remote ? trackingRef(remote, into) : `refs/heads/${into}`,
  ]);
  if (!shared || shared === base) return base;
  const log = await headLog(subject);
  if (log.some((entry) => entry.commit === shared && isOwnCommit(entry))) return base;
  if (await isAncestor(folder, shared, base)) {
    return (await hasChange(folder, files, { base: shared, tree: `${base}^{tree}` })) ? base : shared;
  }
  const hasNewer = await hasChange(folder, files, { base, tree: `${shared}^{tree}` });
  return (hasNewer ?? !log.some(({ action }) => /^reset: moving to (?!HEAD$)/.test(action))) ? shared : base;
}

/** Git can't add a repository that has no commit, such as a scaffold's. Once its files are in the index, it is a plain folder. */
async function addEmptyRepositories(worktree: string, indexFile: string): Promise<void> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  for (const entry of await gitRecords(worktree, others, { indexFile })) {
    const inner = path.join(worktree, entry);
    if (!entry.endsWith('/') || (await askGit(inner, ['rev-parse', '--verify', '--quiet', 'HEAD']))) continue;
    const placeholder = await gitLine(worktree, ['hash-object', '-w', '--stdin']);
    // The `add` that follows drops this entry again, as it has no file.
    await git(worktree, ['update-index', '--add', '--cacheinfo', `100644,${placeholder},${entry}.agboard`], {
      indexFile,
    });
  }
}

/** `which` is `--all`, or `--update` for tracked files alone. `isUsers` is for the user's own checkout. */
export async function treeOfFiles(worktree: string, which: '--all' | '--update', isUsers = false): Promise<string> {
  if (!isUsers) await refuseForeignSettings(worktree);
  const gitFolder = checkoutOf(worktree)?.gitFolder ?? '';
  // A worktree inherits a sparse checkout's patterns, and files written outside them are work too.
  const add = ['add', which, ...(readOrEmpty(gitFolder, 'info/sparse-checkout') ? ['--sparse'] : [])];
  return withIndexCopy(gitFolder, randomUUID(), async (indexFile) => {
    await git(worktree, add, { indexFile }).catch(async () => {
      await addEmptyRepositories(worktree, indexFile);
      await git(worktree, add, { indexFile });
    });
    return gitLine(worktree, ['write-tree'], { indexFile });
  });
}

const undone = (changes: FileChange[]): Entries => changes.map(({ file, before }) => [file, before]);

/** In a file that the agent has edited too, the setup's lines are taken out where they lie apart from the agent's. */
async function withoutSetup(folder: string, tree: string, changes: FileChange[], subject: Subject): Promise<string> {
  const edited = changes.flatMap((change) => {
    const edit = subject.setupEdits[change.file];
    return edit ? { ...change, edit, isUntouched: edit.after === change.hash } : [];
  });
  const restored = (list: typeof edited): Entries =>
    list.map(({ file, edit, before }) => [file, edit.before ?? before]);
  const plain = await withEntries(folder, tree, restored(edited.filter(({ isUntouched }) => isUntouched)));
  const shared = edited.filter(({ isUntouched, status }) => !isUntouched && status === 'M');
  if (shared.length === 0) return plain;
  try {
    const asSetUp: Entries = shared.map(({ file, after, edit }) => [file, `${after.split(' ')[0]} ${edit.after}`]);
    const base = await makeCommit(folder, await withEntries(folder, plain, asSetUp), [], 'As set up');
    const merged = await replay(folder, { base, tree: plain }, await withEntries(folder, plain, restored(shared)));
    return await withFilesOf(folder, merged.tree, plain, merged.conflicts);
  } catch {
    // Git may have cleared away the setup's version of a file.
    return plain;
  }
}

/** With `hasFolder` false, it is of what the branch holds. */
export async function takeSnapshot(subject: Subject, hasFolder: boolean): Promise<Snapshot> {
  const { worktree, checkout, branch, boardPath, copiedFiles, restoreTo } = subject;
  const [folder, name] = hasFolder && !restoreTo ? [worktree, 'HEAD'] : [checkout, `refs/heads/${branch}`];
  const [facts, found] = await Promise.all([
    gitLine(folder, ['rev-parse', name, `${name}^{tree}`, '--symbolic-full-name', name]),
    hasFolder ? (restoreTo ?? treeOfFiles(worktree, '--all')) : treeOf(folder, name),
  ]);
  const [head = '', headTree = '', ref] = facts.split('\n');
  const [merging] = hasFolder ? readOrEmpty(checkoutOf(worktree)?.gitFolder ?? '', 'MERGE_HEAD').split('\n') : [];
  const base = restoreTo ? subject.base : await baseOf(folder, merging || head, found, subject);

  const all = await changesBetween(folder, base, found);
  const copied = all.filter(
    ({ file, status }) =>
      copiedFiles.includes(file) || (status === 'A' && folder === worktree && isPlaceholder(worktree, file)),
  );
  const presentTree = await withEntries(folder, found, undone(copied));
  const fullTree = await withoutSetup(folder, presentTree, all, subject);
  const own = fullTree === found ? all : await changesBetween(folder, base, fullTree);
  const tree = await withEntries(folder, fullTree, undone(own.filter(({ file }) => isInside(file, boardPath))));
  const changes = own.filter(({ file }) => !isInside(file, boardPath));
  return { head, headTree, isOnBranch: ref === `refs/heads/${branch}`, base, tree, fullTree, presentTree, changes };
}

/** Makes the index and the files match `wanted`, given that the files match `present`. Save that one first. */
export async function restoreTree(place: Workplace, present: string, wanted: string): Promise<void> {
  await step(place, ['read-tree', '--reset', present]);
  if (present === wanted) return;
  await step(place, ['update-index', '-q', '--refresh']);
  await step(place, ['read-tree', '-m', '-u', present, wanted]);
}
