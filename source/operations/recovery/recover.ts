// Bringing back, or giving up, the uncommitted changes that git has taken from a board in the working tree.
import path from 'node:path';
import { isTaskFile } from '../../merge/file/kinds.ts';
import { dated } from '../../merge/file/merge-file.ts';
import { BOARD_FILE, type Problem, taskFile, warning } from '../../model/board.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import { LIMITS } from '../../model/limits.ts';
import { formatTime } from '../../model/time.ts';
import { createBoard, hasBoardFile } from '../../store/create-board.ts';
import { keptFolder, lastKeptBoardId } from '../../store/kept/folder.ts';
import { claimedIds, dropClaim, keepClaim, markSettled, rewoundClaim } from '../../store/kept/writes.ts';
import { firstFreeId, readBoard } from '../../store/reading/read-board.ts';
import { taskIfReadable } from '../../store/reading/read-items.ts';
import { hasWorkingFile, readWorkingFile } from '../../store/working-files.ts';
import { createFile, replaceFile } from '../../store/writing/atomic.ts';
import { type Transaction, transact } from '../../store/writing/transaction.ts';
import { plural } from '../../text/numbers.ts';
import { findBreaks, findLosses, type Loss, mergedText, type Place } from './losses.ts';

/** `entries` are the words of the history entries that the file lacks. `movedTo` is set if its ID was taken meanwhile. */
export type LostChange = { file: string; at: string; isMissing: boolean; entries: string[]; movedTo?: string };

async function placeAt(root: string): Promise<Place | undefined> {
  const board = hasBoardFile(root) ? await readBoard(root) : undefined;
  const boardId = board?.settings.id ?? lastKeptBoardId(root);
  const folder = boardId && keptFolder(root, boardId);
  return folder ? { root, folder, board } : undefined;
}

function describe(root: string, losses: Loss[]): LostChange[] {
  const changes = new Map<string, LostChange>();
  for (const { version, bytes, file } of losses) {
    const name = file ?? version.file;
    const present = new Set(
      dated(name, `${(file && readWorkingFile(root, file)) ?? ''}`).history.map((entry) => JSON.stringify(entry)),
    );
    const lost = isTaskFile(name)
      ? dated(name, `${bytes}`).history.filter((entry) => !present.has(JSON.stringify(entry)))
      : [];
    const entries = [...new Set([...(changes.get(name)?.entries ?? []), ...lost.map(({ reason }) => reason)])];
    changes.set(name, { file: name, at: formatTime(new Date(version.at)), isMissing: !file, entries });
  }
  return [...changes.values()];
}

export async function listLostChanges(root: string): Promise<LostChange[]> {
  const place = await placeAt(root);
  return place ? describe(root, await findLosses(place)) : [];
}

/** For `doctor`. A broken BOARD.md or a failing git gives no problem here, since `doctor` reports those separately. */
export async function lossProblems(root: string): Promise<Problem[]> {
  const changes = await listLostChanges(root).catch((error: unknown) =>
    isBoardError(error) ? [] : Promise.reject(error),
  );
  return changes.map(({ file, isMissing, entries }) => {
    const what = isMissing
      ? 'this file, which was'
      : entries.length > 0
        ? `${plural(entries.length, 'change')}, which ${entries.length > 1 ? 'were' : 'was'}`
        : 'a change that was';
    const reason = `Git took away ${what} never committed. Run \`agboard recover\`, or give it up with \`agboard recover --forget\`.`;
    return warning(file, reason);
  });
}

/** `moves` has the new folders of tasks whose IDs had gone to other tasks. */
function bringBack(transaction: Transaction, loss: Loss, moves: Map<string, string>): void {
  const { root, board } = transaction;
  const folder = loss.version.file.split('/', 2).join('/');
  const isTask = isTaskFile(loss.version.file);
  // A missing task's folder is chosen once, so that all its lost versions are merged into the same file.
  if (isTask && !loss.file && !moves.has(folder)) {
    const isTaken = hasWorkingFile(root, loss.version.file);
    if (isTaken) board.highestId = firstFreeId(board);
    moves.set(folder, isTaken ? path.posix.dirname(taskFile(board.highestId)) : folder);
  }
  const file = loss.file ?? loss.version.file.replace(folder, moves.get(folder) ?? folder);
  const current = readWorkingFile(root, file);
  const text = current && mergedText(loss, current);
  if (!(current ? !text || replaceFile(transaction, file, text, current) : createFile(transaction, file, loss.bytes))) {
    throw new BoardError('database_busy', `Another program has just changed ${file}.`, 'Run `agboard recover` again.');
  }
  const task = isTask && taskIfReadable(root, Number(file.split('/')[1]));
  if (task && transaction.keptFolder) keepClaim(transaction.keptFolder, task, task);
}

/** After `git clean` of a board that was never committed. Its own BOARD.md is used if that is still kept. */
async function recreateBoard({ root, folder }: Place, losses: Loss[]): Promise<void> {
  const project = {
    id: path.basename(folder),
    name: path.basename(path.dirname(root)).slice(0, LIMITS.boardName),
    createdAt: null,
  };
  await createBoard(path.dirname(root), project, losses.findLast(({ version }) => version.file === BOARD_FILE)?.bytes);
}

/** Merges the lost changes into the board, and gives what they were. */
export async function recoverChanges(root: string): Promise<LostChange[]> {
  const place = await placeAt(root);
  const found = place ? await findLosses(place) : [];
  if (!place || found.length === 0) return [];
  const changes = describe(root, found);
  if (!place.board) await recreateBoard(place, found);
  const moves = new Map<string, string>();
  await transact(root, async (transaction) => {
    const losses = await findLosses({ ...place, board: transaction.board });
    for (const loss of losses) bringBack(transaction, loss, moves);
    const versions = losses.map(({ version }) => version);
    markSettled(place.folder, versions);
  });
  return changes.map((change) => {
    const folder = change.file.split('/', 2).join('/');
    const moved = change.isMissing ? (moves.get(folder) ?? folder) : folder;
    return moved === folder ? change : { ...change, movedTo: change.file.replace(folder, moved) };
  });
}

/** Also ends the claims that were lost, so that their tasks are offered again. IDs stay used. */
export async function forgetChanges(root: string): Promise<LostChange[]> {
  const place = await placeAt(root);
  if (!place) return [];
  const losses = await findLosses(place);
  // Every break is settled, and not only the losses: a runner also waits for changes that are on another branch.
  const versions = findBreaks(place).map(({ version }) => version);
  if (versions.length > 0) markSettled(place.folder, versions);
  for (const id of claimedIds(place.folder)) {
    const task = taskIfReadable(root, id);
    if (!task || rewoundClaim(place.folder, task)) dropClaim(place.folder, id);
  }
  return describe(root, losses);
}
