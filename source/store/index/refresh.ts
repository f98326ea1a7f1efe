import { BoardError } from '../../model/errors.ts';
import { rememberId } from '../local-state.ts';
import { bytesOf, type Index, readIndex, saveIndex } from './index-file.ts';
import { type Listing, listFiles } from './listing.ts';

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

const WORTH_SAVING = 32;

/** Only the latest board, so that a process that visits many doesn't keep them all. */
let latest: (Refreshed & { root: string }) | undefined;

function isCurrent(index: Index, names: string, stamps: Float64Array): boolean {
  return index.names === names && bytesOf(index.stamps).equals(bytesOf(stamps));
}

export async function refreshIndex(root: string, options: ReadOptions = {}): Promise<Refreshed> {
  const { changedFolders: folders, keepGoing = () => true, savesRarely } = options;
  const known = latest?.root === root ? latest : undefined;
  const listedAt = Date.now();
  const listing = listFiles(root, known && folders && { since: known.listing, folders });
  let index = known?.index ?? readIndex(root);

  if (!index || !isCurrent(index, listing.files.join('\n'), listing.stamps)) {
    const { rebuildIndex } = await import('./rebuild.ts');
    const old = index;
    const rebuilt = await rebuildIndex(root, listing, listedAt, old, keepGoing);
    index = rebuilt.index;
    const isNews = !old || old.version !== index.version || !isCurrent(old, index.names, index.stamps);
    // Without a readable BOARD.md this may be no board at all, or one being deleted.
    if (isNews && !options.savesNothing && index.digests()[0]?.settings?.id) {
      if (!savesRarely || rebuilt.filesRead >= WORTH_SAVING) saveIndex(root, index);
      rememberId(root, listing.highestId);
    }
    if (!rebuilt.isComplete) {
      throw new BoardError(
        'board_unavailable',
        'Reading the board took too long.',
        'Try again: it goes on where it stopped.',
      );
    }
  }
  latest = { root, index, listing };
  return latest;
}
