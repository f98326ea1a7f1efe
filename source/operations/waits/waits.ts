import { setTimeout as sleep } from 'node:timers/promises';
import { type Board, describeProblem, parseCursor } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { matchingTasks, type TaskFilter } from '../../model/filter.ts';
import { isReady, problemHidingWork, readyTasks } from '../../model/readiness.ts';
import type { Actor } from '../../model/rules/context.ts';
import { answerTo, latestRequestId } from '../../model/rules/decisions.ts';
import { summarize } from '../../model/summary.ts';
import { type AnswerView, answerView, type TaskView, taskView } from '../../model/views.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { findTaskByUid, loadTask, taskIfReadable, tryLoadTask } from '../../store/reading/read-items.ts';
import { readOnlyProblem } from '../../store/reading/read-only.ts';
import { hiddenClaim, type TaskOffer, taskOffer } from '../claims/offer.ts';
import { handOutObstacle } from '../claims/paused-checkout.ts';
import { refuseOldId, renumberedError } from '../claims/renumbered.ts';
import { type Snapshot, takeSnapshot } from '../reading/show.ts';
import type { Session } from '../session.ts';
import { followBoard } from './follow.ts';

type WaitOptions = {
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
  // `check` may claim a task. After a cancellation no agent would be told of that claim, so it must not run.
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

type IdleTimeout = { kind: 'idle_timeout'; projectId: string; idleTimeoutSeconds: number };
type Decision = { task: TaskView; answer: AnswerView };

export function waitForChange(root: string, cursor: string, options: WaitOptions): Promise<Snapshot> {
  const parsed = parseCursor(cursor);
  return waitOnBoard(root, {
    ...options,
    check(board) {
      if (parsed?.projectId !== board.settings.id) {
        const message = parsed ? "The cursor is another project's." : 'The cursor is malformed.';
        throw new BoardError('cursor_invalid', message, 'Take a fresh one from `agboard progress --json`.');
      }
      if (board.version === parsed.version) return undefined;
      // The board may have changed back while its files were read.
      return takeSnapshot(root).then((snapshot) => (snapshot.version === parsed.version ? undefined : snapshot));
    },
    onTimeout() {
      throw new BoardError(
        'wait_timeout',
        `The board did not change in ${options.timeoutSeconds} s.`,
        'Wait again with the same cursor.',
      );
    },
  });
}

function nextOffer(board: Board, agentName: string, filter: TaskFilter): Promise<TaskOffer> | undefined {
  for (const { id } of matchingTasks(readyTasks(board, agentName), filter, board)) {
    const task = readOnlyProblem(board.root, id) ? undefined : taskIfReadable(board.root, id);
    if (task && isReady(summarize(task), board, agentName) && !hiddenClaim(board, task)) return taskOffer(board, task);
  }
  return undefined;
}

/** Throws in place of reporting an idle board, if a broken or read-only file may be hiding a task that is ready. */
export function refuseHiddenWork(board: Board, agentName: string): void {
  const ready = readyTasks(board, agentName);
  const problem = problemHidingWork(board) ?? ready.map(({ id }) => readOnlyProblem(board.root, id)).find(Boolean);
  if (!problem) return;
  const reason = `There may be work in ${problem.file}. Mend it, then wait again.`;
  throw new BoardError('board_unavailable', describeProblem(problem), reason);
}

export function waitForTask(
  session: Session,
  options: WaitOptions & { claim?: boolean; filter?: TaskFilter | undefined },
): Promise<TaskOffer | IdleTimeout> {
  let obstacle: BoardError | undefined;
  return waitOnBoard<TaskOffer | IdleTimeout>(session.root, {
    ...options,
    async check(board, checkAgainSoon) {
      obstacle = await handOutObstacle(session.root);
      if (obstacle) {
        // Git can finish without changing a file of the board.
        checkAgainSoon();
        return undefined;
      }
      const offer = await nextOffer(board, session.actor.name, options.filter ?? {});
      if (!offer || !options.claim) return offer;
      const { claimTask } = await import('../claims/claims.ts');
      return claimTask(session, { filter: options.filter });
    },
    onTimeout(board) {
      if (obstacle) throw obstacle;
      refuseHiddenWork(board, session.actor.name);
      return { kind: 'idle_timeout', projectId: board.settings.id, idleTimeoutSeconds: options.timeoutSeconds ?? 0 };
    },
  });
}

/** Without `requestId`, waits for the task's latest question. */
export async function waitForAnswer(
  root: string,
  id: number,
  options: WaitOptions & { requestId?: string | null; actor?: Actor },
): Promise<Decision> {
  refuseOldId(root, options.actor, id);
  const uid = taskIfReadable(root, id)?.uid;
  const requestId = options.requestId ?? latestRequestId(loadTask(root, id).value);
  return waitOnBoard(root, {
    ...options,
    check(board) {
      const loaded = tryLoadTask(root, id);
      const isReplaced = loaded === 'missing' || (loaded !== 'unreadable' && loaded.value.uid !== uid);
      const moved = uid && isReplaced ? findTaskByUid(root, uid) : undefined;
      if (moved) throw renumberedError(id, moved.id);
      if (loaded === 'missing') {
        throw new BoardError(
          'request_changed',
          `Task ${id} was removed, and its question with it.`,
          'Take other work.',
        );
      }
      // A typing error in the file neither answers nor withdraws the question, so the wait goes on.
      if (loaded === 'unreadable') return undefined;
      const answer = answerTo(loaded.value, requestId);
      return answer && { task: taskView(loaded.value, board), answer: answerView(answer) };
    },
    onTimeout(board) {
      const unreadable = board.unreadable.get(id);
      if (unreadable)
        throw new BoardError('board_unavailable', describeProblem(unreadable), 'Mend the file, then wait again.');
      throw new BoardError(
        'wait_timeout',
        `No answer came in ${options.timeoutSeconds} s. The question is still open.`,
        `Go on waiting with \`agboard wait --until answer --task ${id} --timeout ${options.timeoutSeconds}\`.`,
      );
    },
  });
}
