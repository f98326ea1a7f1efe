import { setTimeout as sleep } from 'node:timers/promises';
import type { Board } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { followBoard } from './follow.ts';

export type WaitOptions = {
  /** No limit if undefined. */
  timeoutSeconds?: number | undefined;
  /** Ends the wait with the signal's reason. */
  signal?: AbortSignal | undefined;
};

type Wait<T> = WaitOptions & {
  /** Gives the result, or undefined to go on waiting. `checkAgainSoon` is for waiting on more than the board. */
  check: (board: Board, checkAgainSoon: () => void) => T | undefined | Promise<T | undefined>;
  onTimeout: (board: Board) => T;
};

/** An editor's save or a checkout can take a file away for a moment, so a failure counts only if it lasts. */
const GRACE_MS = 300;
const POLL_MS = 500;

/** Checks at once, after every change, and once more at the deadline. Holds no lock. */
export async function waitOnBoard<T>(root: string, { check, onTimeout, timeoutSeconds, signal }: Wait<T>): Promise<T> {
  const startedAt = Date.now();
  const first = await readBoard(root);
  // A check may claim a task, which nobody would hear of after a cancellation.
  signal?.throwIfAborted();
  const immediate = await check(first, () => {});
  if (immediate !== undefined) return immediate;

  // A board from the follower, or 'look' when it must be read afresh.
  let news: Board | 'look' | undefined;
  let isOver = false;
  let wake = (): void => {};
  const tell = (next: Board | 'look'): void => {
    news = next;
    wake();
  };
  const lookAfresh = (): void => tell('look');
  const stop = followBoard(root, { onBoard: tell, onError: lookAfresh });
  const onDeadline = (): void => {
    isOver = true;
    lookAfresh();
  };
  // Later versions of Node warn of a negative delay, on stderr.
  const delayFor = (seconds: number): number => Math.max(0, startedAt + seconds * 1000 - Date.now());
  const timer = timeoutSeconds === undefined ? undefined : setTimeout(onDeadline, delayFor(timeoutSeconds));
  signal?.addEventListener('abort', lookAfresh);

  let pollTimer: NodeJS.Timeout | undefined;
  const checkAgainSoon = (): void => {
    clearTimeout(pollTimer);
    pollTimer = setTimeout(lookAfresh, POLL_MS);
  };

  const look = async (known?: Board): Promise<{ board: Board; result: T | undefined }> => {
    const board = known ?? (await readBoard(root));
    signal?.throwIfAborted();
    if (board.settings.id !== first.settings.id) {
      throw new BoardError(
        'project_not_found',
        `The board at ${root} was replaced by another.`,
        'Start the wait again.',
      );
    }
    return { board, result: await check(board, checkAgainSoon) };
  };

  try {
    for (;;) {
      signal?.throwIfAborted();
      if (!news)
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      signal?.throwIfAborted();
      const isLast = isOver;
      const known = news === 'look' || isLast ? undefined : news;
      news = undefined;
      const { board, result } = await look(known).catch(() => sleep(GRACE_MS).then(() => look()));
      if (result !== undefined) return result;
      if (isLast) return onTimeout(board);
    }
  } finally {
    // Closing thousands of watches takes a while, so the result goes out first.
    setImmediate(stop);
    clearTimeout(timer);
    clearTimeout(pollTimer);
    signal?.removeEventListener('abort', lookAfresh);
  }
}
