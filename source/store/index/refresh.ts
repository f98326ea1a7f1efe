import { countedId } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { rememberId } from '../local/local-state.ts';
import { readBaseIndex, readIndex, saveIndex } from './index-file.ts';
import { isSameInventory } from './inventory.ts';
import { type Listing, listFiles } from './listing.ts';
import { digestAt, type Index } from './rows.ts';

export type ReadOptions = {
  /** The only folders that may have changed since this process last read the board, such as `tasks/12`. */
  changedFolders?: ReadonlySet<string> | undefined;
  /** Asked before each file is read. After a no, what is indexed so far is saved and the read fails. */
  keepGoing?: (() => boolean) | undefined;
  /** For a writer, whose index is outdated a moment later, and a watcher, which has it in memory. */
  savesRarely?: boolean | undefined;
  /** For a dry run. */
  savesNothing?: boolean | undefined;
};

export type Refreshed = { index: Index; listing: Listing };

const WORTH_SAVING = 12;

/** Only the latest board, so that a process that visits many doesn't keep them all. */
let latest: { root: string; listing: Listing; index: Index | undefined } | undefined;

async function update(root: string, listing: Listing, known: Index | undefined, options: ReadOptions): Promise<Index> {
  const old = known ?? readBaseIndex(root);
  const { rebuildIndex } = await import('./rebuild.ts');
  const { index, filesRead, isComplete } = await rebuildIndex(root, listing, old, options.keepGoing ?? (() => true));
  // Without a readable BOARD.md this may be no board at all, or one being deleted.
  if (!options.savesNothing && digestAt(index, 0)?.settings?.id) {
    const isDue = !options.savesRarely || filesRead >= WORTH_SAVING;
    if (isDue && !(known && isSameInventory(known, index) && known.version() === index.version())) {
      if (index.trail.at(-1) !== index.version()) index.trail.push(index.version());
      saveIndex(root, index);
    }
    rememberId(root, listing.taskFolders.ids.findLast(countedId) ?? 0);
  }
  if (isComplete) return index;
  throw new BoardError(
    'board_unavailable',
    'Reading the board took too long.',
    'Try again: it goes on where it stopped.',
  );
}

/** With `needsRows` false, only the result's version may be used. */
export async function refreshIndex(root: string, options: ReadOptions = {}, needsRows = true): Promise<Refreshed> {
  const known = latest?.root === root ? latest : undefined;
  const folders = options.changedFolders;
  let index = known?.index ?? readIndex(root);
  const listing = listFiles(root, index?.taskFolders, known && folders && { since: known.listing, folders });
  // Kept before any wait, since reads can overlap and `changedFolders` counts from the last listing.
  const memory = { root, listing, index: known?.index };
  latest = memory;
  if (!index || !isSameInventory(index, listing) || (needsRows && !index.rows())) {
    index = await update(root, listing, index?.rows() && index, options);
  }
  memory.index = index;
  return { index, listing };
}

/** Much cheaper than the board. It says nothing of whether BOARD.md is valid. */
export async function readVersion(root: string, options?: ReadOptions): Promise<string> {
  return (await refreshIndex(root, options, false)).index.version();
}
