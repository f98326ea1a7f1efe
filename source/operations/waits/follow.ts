import { type BoardError, toBoardError } from '../../model/errors.ts';
import { readBoard, type StoredBoard } from '../../store/reading/read-board.ts';
import { watchBoard } from '../../store/reading/watch.ts';
import { keepFetching, syncIfDue, syncSoon } from '../sync/background.ts';

/** For a follower that can't wait to be told, as after its own write. */
export { readBoard };

type Follower = {
  /** Called at the start and after each change. */
  onBoard: (board: StoredBoard) => void;
  /** The board can't be read just now. Following goes on, and `onBoard` is called when it is back. */
  onError: (error: BoardError) => void;
};

/** One save raises several file events. */
const SETTLE_MS = 8;

/** Keeps a synced board in sync meanwhile. Gives the function that stops following. */
export function followBoard(root: string, { onBoard, onError }: Follower): () => void {
  let changedFolders: Set<string> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let lastSeen: StoredBoard | undefined;

  async function look(): Promise<void> {
    const folders = changedFolders;
    changedFolders = new Set();
    timer = undefined;
    let board: StoredBoard;
    try {
      board = await readBoard(root, { changedFolders: folders, savesRarely: folders !== undefined });
    } catch (error) {
      lastSeen = undefined;
      changedFolders = undefined;
      if (!isStopped) onError(toBoardError(error));
      return;
    }
    if (isStopped || (lastSeen && board.isSameAs(lastSeen))) return;
    // An editor's change must reach a synced board's remote too.
    void (lastSeen ? syncSoon(root) : syncIfDue(root));
    lastSeen = board;
    onBoard(board);
  }

  // One look at a time, since each builds on what the last one found.
  let looking = look();
  const stopWatching = watchBoard(root, (folder) => {
    if (folder === undefined) changedFolders = undefined;
    else changedFolders?.add(folder);
    timer ??= setTimeout(() => (looking = looking.then(look)), SETTLE_MS);
  });

  const stopFetching = keepFetching(root);

  return () => {
    stopFetching();
    isStopped = true;
    clearTimeout(timer);
    stopWatching();
  };
}
