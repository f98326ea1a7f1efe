import { readIndex, unmergedFiles } from '../../git/objects.ts';
import { lookUp, openRepository, type Repository, requireWritableIndex } from '../../git/repository.ts';
import { gitError, gitRecords } from '../../git/run.ts';
import { commitsToCome, rebaseTarget, recordedMerge, type StoppedMerge } from '../../git/stopped-merge.ts';
import type { Conflict, Renumbering } from '../../merge/board/merge-boards.ts';
import type { Resolution } from '../../model/schemas/results.ts';
import { unusedCopyAt } from '../../store/find-board.ts';
import { readLocal, rememberId, removeLocal, saveLocal } from '../../store/local/local-state.ts';
import { isSynced } from '../../store/sync/home.ts';
import { readWorkingFile } from '../../store/working-files.ts';
import { acquireLock, type Lock } from '../../store/writing/lock.ts';
import { noteRenumbering } from '../claims/renumbered.ts';
import { registerMergeDriver } from '../merge-driver.ts';
import {
  applyToUncommittedWork,
  applyUpdates,
  changesToUncommittedWork,
  type FileUpdate,
  type UncommittedChange,
  updateFor,
} from './file-updates.ts';
import { findStashOrSquash, planMerge } from './plan-merge.ts';

// `resolve` decides everything first and saves that, so a run that was killed halfway is finished and not redone:
// its own half-written files would look like someone's edits.

const NAME = 'resolving';
const STATE_REFS = ['HEAD', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'REBASE_HEAD', 'AUTO_MERGE', 'refs/stash'];

type Journal<T> = { unfinished: T | undefined; save: (work: T) => void; clear: () => void };

/** A journal is valid only while these refs are unchanged, so one from an aborted merge is ignored. */
async function openJournal<T>(repository: Repository): Promise<Journal<T>> {
  const { root } = repository;
  const header = `${(await lookUp(repository, STATE_REFS)).join(' ')}\n`;
  const saved = readLocal(root, NAME)?.toString();
  return {
    unfinished: saved?.startsWith(header) ? JSON.parse(saved.slice(header.length)) : undefined,
    save: (work) => saveLocal(root, NAME, header + JSON.stringify(work)),
    clear: () => removeLocal(root, NAME),
  };
}

/** A later commit may change a renumbered task under its old ID. Git would apply that to the task that kept the ID. */
async function refuseIfBoardCommitsRemain(repository: Repository, stopped: StoppedMerge, id: number): Promise<void> {
  const commits = await commitsToCome(repository, stopped);
  if (commits.length === 0) return;
  const args = ['log', '--no-walk', '--stdin', '-z', '--format=%h', '--', '.'];
  const [later] = await gitRecords(repository.root, args, { input: `${commits.join('\n')}\n` });
  if (!later) return;
  const other = (stopped.operation === 'rebase' ? rebaseTarget(repository) : (commits.at(-1) ?? '')).slice(0, 12);
  throw gitError(
    `Two tasks have the ID ${id}, and commits that are still to come, such as ${later}, may use it. Nothing was changed.`,
    `Merge instead:\n  git ${stopped.operation} --abort\n  git merge ${other}\n  agboard resolve`,
  );
}

const REASONS: Partial<Record<Conflict['cause'], string>> = {
  'same-lines': 'Both sides edited the same lines of the body. Keep the right ones.',
  unreadable: "One side's frontmatter can't be merged by key. Keep the right lines.",
  'not-text': 'The sides have different files under this name. Choose one with `git checkout --ours` or `--theirs`.',
};
const NO_BOARD_FILE = 'This is no task or epic, so it is yours to merge.';

/** Everything that a run will write and report. It is saved in the journal before the first write. */
type Decisions = Pick<Resolution, 'operation' | 'kept' | 'next'> & {
  renumbered: Renumbering[];
  uncommitted: UncommittedChange[];
  updates: FileUpdate[];
  causes: Record<string, Conflict['cause'] | undefined>;
};

async function decide(repository: Repository, roots: string[]): Promise<Decisions | undefined> {
  const index = await readIndex(repository);
  const stopped = (await recordedMerge(repository)) ?? (await findStashOrSquash(repository, index));
  if (!stopped) return undefined;
  const { board, checkout, scope, newIds } = await planMerge(repository, stopped, index, roots);
  const renumbered = board.renumbered.filter(({ to }) => newIds.includes(to));
  if (renumbered[0]) await refuseIfBoardCommitsRemain(repository, stopped, renumbered[0].from);

  const uncommitted = await changesToUncommittedWork(repository, checkout, renumbered);
  const readAfterThose = (file: string): Buffer | undefined => {
    const change = uncommitted.find((each) => each.file === file);
    if (!change) return readWorkingFile(repository.root, file);
    return change.text === undefined ? undefined : Buffer.from(change.text);
  };
  const updates = scope.flatMap((file) => updateFor(readAfterThose, checkout, file, board.files.get(file)) ?? []);
  const causes = Object.fromEntries([...board.files].map(([file, { conflict }]) => [file, conflict?.cause]));
  return {
    operation: stopped.operation,
    next: stopped.next,
    kept: board.kept,
    renumbered,
    uncommitted,
    updates,
    causes,
  };
}

async function resolveIn(repository: Repository, lock: Lock, roots: string[]): Promise<Resolution | undefined> {
  const { root } = repository;
  const journal = await openJournal<Decisions>(repository);
  const decisions = journal.unfinished ?? (await decide(repository, roots));
  if (!decisions) return undefined;
  const { operation, renumbered, uncommitted, updates, kept, causes, next } = decisions;
  requireWritableIndex(repository);
  journal.save(decisions);

  const writer = { root, lock };
  for (const each of roots) rememberId(each, Math.max(0, ...renumbered.map(({ to }) => to)));
  noteRenumbering(root, renumbered);
  applyToUncommittedWork(writer, uncommitted);
  const copies = await applyUpdates(repository, writer, updates);
  const unmerged = await unmergedFiles(repository);
  journal.clear();
  const settled = updates.filter(({ target }) => !target?.conflict).map(({ file }) => file);
  return {
    operation,
    folder: root,
    settled,
    renumbered: renumbered.map(({ from, to, title }) => ({ from, to, title })),
    kept: kept.filter((file) => settled.includes(file)),
    unsettled: unmerged.map((file) => {
      const cause = causes[file];
      return { file, reason: (cause && REASONS[cause]) ?? NO_BOARD_FILE };
    }),
    copies,
    next,
  };
}

/** `roots` are the board to resolve and, if that is a worktree's copy, the live board, whose IDs it shares. */
async function resolveUnderLocks(repository: Repository, roots: string[]): Promise<Resolution | undefined> {
  const locks: Lock[] = [];
  try {
    for (const root of roots) locks.push(await acquireLock(root));
    return locks[0] && (await resolveIn(repository, locks[0], roots));
  } finally {
    for (const lock of locks) lock.release();
  }
}

/**
 * Stages the merged board, and commits nothing. A merge in a linked worktree stops in that worktree's own copy
 * of the board, so if `cwd` has a copy of `root`, that comes first.
 */
export async function resolveMerge(root: string, cwd: string): Promise<Resolution> {
  if (isSynced(root)) return (await import('./synced-board.ts')).resolveOldCopy(root, cwd);
  const copy = await unusedCopyAt(cwd, root);
  for (const roots of copy ? [[copy, root], [root]] : [[root]]) {
    const repository = await openRepository(roots[0] ?? root);
    await registerMergeDriver(repository.root);
    const resolution = await resolveUnderLocks(repository, roots);
    if (resolution) return resolution;
  }
  throw gitError(
    'There is nothing to resolve: no merge, rebase or cherry-pick has stopped on the board.',
    'If a file has conflict markers all the same, keep the right lines by hand. `agboard doctor` names it.',
  );
}
