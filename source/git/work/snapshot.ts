// What a worktree holds just now, as a tree, made without touching its index or its files.
import { randomUUID } from 'node:crypto';
import { checkoutOf, readOrEmpty } from '../checkout.ts';
import { withIndexCopy } from '../index-copy.ts';
import { askGit, git, gitRecords } from '../run.ts';
import { trackingRef } from '../tracking-ref.ts';
import { gitLine, isInside } from './ask.ts';
import { step, type Workplace } from './steps.ts';

export type FileChange = { file: string; status: string; hash: string; isRepository: boolean };

export type Subject = {
  worktree: string;
  branch: string;
  /** The branch that the work is for, and its commit that the work was last brought up to. */
  into: string;
  base: string;
  /** The work follows this remote's `into`. */
  remote?: string | undefined;
  /** `merged` is a commit of the work's own pull request. Merging that is no step of the target. */
  offer?: { merged?: string } | undefined;
  /** A folder whose edits are no part of the work. */
  boardPath: string;
  /** Never part of any tree. */
  copiedFiles: string[];
  /** Hashes of new files that are left out for as long as they stay the same. */
  setupFiles: Record<string, string>;
};

export type Snapshot = {
  head: string;
  headTree: string;
  isOnBranch: boolean;
  isMerging: boolean;
  /** The commit of the target that the work differs from. */
  base: string;
  tree: string;
  /** `tree` with the edits in `boardPath`. */
  fullTree: string;
  changes: FileChange[];
};

/** Reads the `--raw -z` output of a diff without renames. */
function parseChanges(records: string[]): FileChange[] {
  return records.flatMap((record, index) => {
    if (index % 2 === 1) return [];
    const [, mode, , hash = '', status = ''] = record.split(' ');
    return { file: records[index + 1] ?? '', status, hash, isRepository: mode === '160000' };
  });
}

export async function changesBetween(folder: string, from: string, to: string): Promise<FileChange[]> {
  return parseChanges(await gitRecords(folder, ['diff-tree', '-r', '-z', '--raw', '--no-renames', from, to]));
}

/** With two more commits, git takes the newest one that HEAD shares with either. That survives a rewritten target. */
async function baseOf(folder: string, commit: string, { into, base, remote }: Subject): Promise<string> {
  const latest = ['merge-base', commit, base, remote ? trackingRef(remote, into) : `refs/heads/${into}`];
  return gitLine(folder, latest).catch(() => base);
}

/** For work whose folder was deleted: what its branch holds. */
export async function snapshotOfBranch(checkout: string, subject: Subject): Promise<Snapshot> {
  const ref = `refs/heads/${subject.branch}`;
  const [head = '', tree = ''] = (await gitLine(checkout, ['rev-parse', ref, `${ref}^{tree}`])).split('\n');
  const base = await baseOf(checkout, head, subject);
  const changes = await changesBetween(checkout, base, tree);
  return { head, headTree: tree, isOnBranch: true, isMerging: false, base, tree, fullTree: tree, changes };
}

export async function snapshotOfWorktree(subject: Subject): Promise<Snapshot> {
  const { worktree, branch, boardPath, setupFiles } = subject;
  const gitFolder = checkoutOf(worktree)?.gitFolder ?? '';
  const [merging] = readOrEmpty(gitFolder, 'MERGE_HEAD').split('\n');
  const facts = await gitLine(worktree, ['rev-parse', 'HEAD', 'HEAD^{tree}', '--symbolic-full-name', 'HEAD']);
  const [head = '', headTree = '', ref] = facts.split('\n');
  const base = (merging !== subject.offer?.merged && merging) || (await baseOf(worktree, head, subject));
  const copied = new Set(subject.copiedFiles);

  return withIndexCopy(gitFolder, randomUUID(), async (indexFile) => {
    const treeWithout = async (left: FileChange[]): Promise<string> => {
      const undo = ['--literal-pathspecs', 'reset', '--quiet', base, '--pathspec-from-file=-', '--pathspec-file-nul'];
      if (left.length > 0) await git(worktree, undo, { indexFile, input: left.map(({ file }) => file).join('\0') });
      return gitLine(worktree, ['write-tree'], { indexFile });
    };
    // A worktree inherits a sparse checkout's patterns, and files written outside them are work too.
    const sparse = readOrEmpty(gitFolder, 'info/sparse-checkout') ? ['--sparse'] : [];
    await git(worktree, ['add', '--all', ...sparse], { indexFile });
    const diff = ['diff-index', '--cached', '-z', '--raw', '--no-renames', '--ignore-submodules=none', base];
    const all = parseChanges(await gitRecords(worktree, diff, { indexFile }));
    const isForeign = ({ file, hash }: FileChange): boolean => copied.has(file) || setupFiles[file] === hash;
    const own = all.filter((change) => !isForeign(change));
    const boardEdits = own.filter(({ file }) => isInside(file, boardPath));
    const fullTree = await treeWithout(all.filter(isForeign));
    const tree = boardEdits.length > 0 ? await treeWithout(boardEdits) : fullTree;
    const changes = own.filter(({ file }) => !isInside(file, boardPath));
    return {
      head,
      headTree,
      isOnBranch: ref === `refs/heads/${branch}`,
      isMerging: !!merging,
      base,
      tree,
      fullTree,
      changes,
    };
  });
}

/** HEAD, if the index and the files are just what it holds. That takes one call, where a snapshot takes five. */
export async function cleanHead(worktree: string): Promise<{ commit: string; branch: string } | undefined> {
  const status = ['--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--no-ahead-behind'];
  const lines =
    (await askGit(worktree, [...status, '--untracked-files=normal', '--ignore-submodules=none']))?.split('\n') ?? [];
  const [commit, branch] = ['oid', 'head'].map(
    (key) => lines.find((line) => line.startsWith(`# branch.${key} `))?.split(' ')[2],
  );
  return commit && branch && lines.every((line) => line.startsWith('# ')) ? { commit, branch } : undefined;
}

/** Makes the index and the files match `wanted`, given that the files match `present`. Save that one first. */
export async function restoreTree(place: Workplace, present: string, wanted: string): Promise<void> {
  await step(place, ['read-tree', '--reset', present]);
  if (present === wanted) return;
  await step(place, ['update-index', '-q', '--refresh']);
  await step(place, ['read-tree', '-m', '-u', present, wanted]);
}
