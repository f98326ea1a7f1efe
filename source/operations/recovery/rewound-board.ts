// A stash, a reset or a checkout can put the board's files back to an earlier state. A team then waits, since it would
// redo finished tasks, and its writes would keep the stash from being popped.
import path from 'node:path';
import { checkoutOf } from '../../git/checkout.ts';
import { blobIdOf } from '../../git/recent-blobs.ts';
import { lookUp, openRepository } from '../../git/repository.ts';
import { BoardError } from '../../model/errors.ts';
import { hashOf } from '../../store/index/rebuild.ts';
import { keptFolder } from '../../store/kept/folder.ts';
import { idOf } from '../../store/kept/writes.ts';
import { readBoard, type StoredBoard } from '../../store/reading/read-board.ts';
import { allRecords } from '../../store/work/records.ts';
import type { Session } from '../session.ts';
import { type Break, findBreaks, findLosses, type Place } from './losses.ts';

export type { StoredBoard };

/** Its `reason` is the remedy. */
export class Rewind extends BoardError {}

/** Leaves out what a person did: edits, whose text git has never stored, and deletions of files that HEAD still has. */
async function byGit(root: string, breaks: Break[]): Promise<Break[]> {
  const repository = await openRepository(root);
  const names = breaks.flatMap(({ following, bytes, version }) => [
    blobIdOf(repository, following ?? bytes),
    `HEAD:./${version.file}`,
  ]);
  const found = await lookUp(repository, names);
  return breaks.filter(({ following }, index) => found[2 * index] && (following || !found[2 * index + 1]));
}

/**
 * A runner asks several times a second. The answer is kept while the files stay the same, and for a second at most,
 * since git changes the files one by one and moves HEAD last.
 */
let last: { key: string; files: string[] } | undefined;

/** What was amiss when a runner first looked, by its board and its start. */
const atStart = new Map<string, Set<string>>();

async function rewoundFiles(place: Place, runsSince: number | undefined): Promise<string[]> {
  const all = findBreaks(place);
  const breaks = all.filter(({ task }) => task);
  const run = `${place.root} ${runsSince}`;
  const old = atStart.get(run) ?? new Set(breaks.map(({ version }) => idOf(version)));
  if (runsSince !== undefined) atStart.set(run, old);
  if (breaks.length === 0) return [];
  const from = Math.min(runsSince ?? Date.now(), ...allRecords(place.root).map(({ startedAt }) => startedAt));
  const isNews = ({ version }: Break): boolean => version.at >= from || !old.has(idOf(version));
  const facts = breaks.map((each) => [idOf(each.version), isNews(each), each.following && hashOf(each.following)]);
  const key = [place.root, Math.floor(Date.now() / 1000), ...facts].join();
  if (last?.key === key) return last.files;
  // A committed change that was gone before the team began is no reason to wait: the user had only switched branches.
  const uncommitted = new Set((await findLosses(place, all)).map(({ version }) => idOf(version)));
  const relevant = breaks.filter((each) => isNews(each) || uncommitted.has(idOf(each.version)));
  const files = relevant.length > 0 ? (await byGit(place.root, relevant)).map(({ version }) => version.file) : [];
  last = { key, files };
  return files;
}

/** The reason to wait, if git has undone changes that no commit has, that unlanded work needs, or since a runner's start. */
export async function rewindOf(board: StoredBoard, since?: number): Promise<Rewind | undefined> {
  const { root } = board;
  const folder = checkoutOf(root) && keptFolder(root, board.settings.id);
  const files = folder ? await rewoundFiles({ root, folder, board }, since) : [];
  if (files.length === 0) return undefined;
  const ids = [...new Set(files.map((file) => path.posix.basename(path.posix.dirname(file))))];
  return new Rewind(
    'board_unavailable',
    `Git has rewound the board, as a stash, a reset or another branch does: ${ids.length > 1 ? 'tasks' : 'task'} ${ids.slice(0, 10).join(', ')}.`,
    'Work goes on once it is back: pop the stash, return to the branch, or run `agboard recover`. `agboard recover --forget` accepts the board as it is.',
  );
}

/** Throws while git has rewound the board, whose files then say nothing about any task and must not be written. */
export async function requireWholeBoard({ root, runsSince }: Session, board?: StoredBoard): Promise<void> {
  const rewind = await rewindOf(board ?? (await readBoard(root)), runsSince);
  if (rewind) throw rewind;
}
