// Moving a board to its own branch, joining one from another clone, and moving it back. Each can be killed and run again.

import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { fetchBranch, RemoteError } from '../../git/remote.ts';
import { lookUp, openRepository, type Repository } from '../../git/repository.ts';
import { askGit, gitError } from '../../git/run.ts';
import { clearAbandonedLocks, moveRefs } from '../../git/sync/commits.ts';
import { trackingRef } from '../../git/tracking-ref.ts';
import { BOARD_BRANCH, BOARD_FOLDER, type BoardSettings, projectOf } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import type { SyncStatus } from '../../model/schemas/results.ts';
import { hasBoardFile } from '../../store/create-board.ts';
import { isOldCopy } from '../../store/find-board.ts';
import { loadSettings } from '../../store/reading/read-items.ts';
import {
  isSynced,
  projectFolderOf,
  readSyncSettings,
  repositoryFolderOf,
  type SyncSettings,
  saveSyncSettings,
  syncedBoardOf,
  syncedRootFor,
} from '../../store/sync/home.ts';
import { ensureFolder, moveFolder, setFolderAside } from '../../store/sync/move-folder.ts';
import { forgetSyncState } from '../../store/sync/state.ts';
import { rememberBoard } from '../../store/user.ts';
import { hasWorkingFile } from '../../store/working-files.ts';
import { withBoardLock } from '../../store/writing/lock.ts';
import { transact } from '../../store/writing/transaction.ts';
import { registerMergeDriver } from '../merge-driver.ts';
import { BRANCH_REF, bringsForeignHistory, FILES_REF, MERGE_REF, settingsAt } from './board-branch.ts';
import { commitFiles, withBranch } from './exchange.ts';
import { lateChanges, takeInLateChanges } from './old-copy.ts';
import { PATIENCE_MS, type SyncOptions, syncAndReport, syncBranch, syncNow } from './sync.ts';
import { foreignRemoteError, takeIn } from './take-in.ts';

/** `remote` is a remote's name, or `none`. By default it is origin, or the only remote there is. */
type MoveOptions = Pick<SyncOptions, 'isInteractive'> & { remote?: string | undefined; patienceMs?: number };
type Moved = { root: string; status: SyncStatus };

/** A clone's board branch, before it has a synced board. `tip` is the remote's if that has one, else this clone's. */
type Found = {
  repository: Repository;
  root: string;
  settings: SyncSettings;
  tip: string | undefined;
  board: BoardSettings | undefined;
  failure?: RemoteError | undefined;
};

async function chooseRemote(folder: string, typed: string | undefined): Promise<string | null> {
  if (typed === 'none') return null;
  const remotes = (await askGit(folder, ['remote']))?.split('\n').filter(Boolean) ?? [];
  if (typed === undefined)
    return remotes.includes('origin') ? 'origin' : remotes.length === 1 ? (remotes[0] ?? null) : null;
  if (remotes.includes(typed)) return typed;
  const reason = `Use ${[...remotes, 'none'].join(' or ')}, or add it with \`git remote add\`.`;
  throw new BoardError('invalid_value', `This clone has no remote "${typed}".`, reason);
}

async function findBranch(project: string, options: MoveOptions): Promise<Found> {
  const repository = await openRepository(project);
  const root = syncedRootFor(repository);
  const remote = await chooseRemote(project, options.remote);
  const settings = {
    remote,
    project: path.relative(path.dirname(root), project),
    subfolder: repository.prefix,
    hashLength: repository.hashLength,
  };
  const refs = [...(remote ? [trackingRef(remote, BOARD_BRANCH)] : []), BRANCH_REF];
  await clearAbandonedLocks(path.dirname(root), [...refs, FILES_REF, MERGE_REF]);
  let failure: RemoteError | undefined;
  try {
    const contact = { patienceMs: options.patienceMs ?? PATIENCE_MS, isInteractive: Boolean(options.isInteractive) };
    if (remote) await fetchBranch({ root: repositoryFolderOf(root), remote, branch: BOARD_BRANCH }, contact);
  } catch (error) {
    if (!(error instanceof RemoteError)) throw error;
    failure = error;
  }
  const commits = await lookUp(repository, refs);
  const tip = commits.find(Boolean);
  if (!tip || !(await bringsForeignHistory(repository, tip, undefined)))
    return { repository, root, settings, failure, tip, board: tip ? await settingsAt(repository, tip) : undefined };
  if (remote && commits[0]) failure = foreignRemoteError(remote);
  return { repository, root, settings, failure, tip: undefined, board: undefined };
}

/** Writes the branch's files, takes in what the code's `copy` has that is new, and syncs. */
async function join(found: Found, options: MoveOptions, copy?: string): Promise<Moved> {
  const { root, settings, tip = '', repository } = found;
  ensureFolder(root);
  saveSyncSettings(root, settings);
  if (!hasBoardFile(root)) {
    // The live files are gone. If these refs stayed, the next sync would push that as the removal of every task.
    await moveRefs(repository.root, [FILES_REF, MERGE_REF], undefined);
    forgetSyncState(root);
  }
  const status = await withBranch(root, async (branch) => {
    await takeIn(branch, tip);
    if (copy) await takeInLateChanges(branch, await lateChanges(branch, copy));
    return syncAndReport(branch, options);
  });
  rememberBoard(root);
  return { root, status };
}

/**
 * For a clone that has no synced board. `copy` is the board in its working tree, if any, which must be the same
 * project's. Undefined if there is no such branch to join.
 */
export async function joinBoard(
  cwd: string,
  copy: string | undefined,
  options: MoveOptions = {},
): Promise<Moved | undefined> {
  const project = copy ? path.dirname(copy) : checkoutOf(cwd)?.top;
  if (!project || !checkoutOf(project)) return undefined;
  if (syncedBoardOf(checkoutOf(project))) return undefined;
  const found = await findBranch(project, options);
  const id = found.board?.id;
  if (!id && found.failure) throw new BoardError('git_failed', found.failure.message, 'Try again when that is mended.');
  const isSameProject = !copy || !hasBoardFile(copy) || loadSettings(copy).value.id === id;
  return id && isSameProject ? join(found, options, copy) : undefined;
}

async function moveOut(copy: string, options: MoveOptions): Promise<Moved> {
  const { id } = loadSettings(copy).value;
  const found = await findBranch(path.dirname(copy), options);
  const { root, repository } = found;
  if (syncedBoardOf(repository))
    throw gitError('This repository has a synced board already, and can have only one.', `It is in ${root}.`);
  const { board } = found;
  if (board?.id === id) return join(found, options, copy);

  await moveRefs(repository.root, [FILES_REF, MERGE_REF], undefined);
  const [movedFrom] = await lookUp(repository, ['HEAD']);
  saveSyncSettings(root, { ...found.settings, movedFrom });
  await withBoardLock(copy, async () => {
    setFolderAside(root, copy);
    forgetSyncState(copy);
    moveFolder(copy, root);
  });
  // A second board is merged into the shared one, whose ID and name other clones already know.
  if (board)
    await transact(root, (transaction) => transaction.updateSettings((own) => ({ ...own, ...projectOf(board) })));
  rememberBoard(root);
  return { root, status: await syncNow(root, options) };
}

/** Removes the project's old `.agboard/`, after merging its changes into the synced board. */
async function clearOldCopy(root: string): Promise<void> {
  const copy = path.join(projectFolderOf(root), BOARD_FOLDER);
  if (!isOldCopy(copy, root)) return;
  await withBranch(root, async (branch) => {
    await commitFiles(branch);
    await takeInLateChanges(branch, await lateChanges(branch, copy));
    setFolderAside(copy, root);
  });
}

/** Moves `board` to its branch. For a board that is synced already, it finishes a killed move or changes the remote. */
export async function startSyncing(board: string, options: MoveOptions = {}): Promise<Moved> {
  if (!isSynced(board)) {
    const moved = await moveOut(board, options);
    await clearOldCopy(moved.root);
    return moved;
  }
  const settings = readSyncSettings(board);
  const remote =
    options.remote === undefined && settings.remote
      ? settings.remote
      : await chooseRemote(repositoryFolderOf(board), options.remote);
  if (remote !== settings.remote) {
    saveSyncSettings(board, { ...settings, remote });
    forgetSyncState(board);
  }
  await clearOldCopy(board);
  return { root: board, status: await syncNow(board, options) };
}

/** Syncs a last time if it can, and moves the files back to `.agboard/`. The branch stays, here and on the remote. */
export async function stopSyncing(root: string, options: Pick<MoveOptions, 'isInteractive'> = {}): Promise<Moved> {
  const project = projectFolderOf(root);
  const home = path.join(project, BOARD_FOLDER);
  await clearOldCopy(root);
  if (hasWorkingFile(project, BOARD_FOLDER)) {
    throw new BoardError('file_error', `${home} is in the way.`, 'Move it somewhere else first.');
  }
  const status = await withBranch(root, async (branch) => {
    const last = await syncBranch(branch, options);
    await withBoardLock(root, async () => moveFolder(root, home));
    saveSyncSettings(root, undefined);
    return last;
  });
  rememberBoard(home);
  await registerMergeDriver(home);
  return { root: home, status };
}
