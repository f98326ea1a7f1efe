import { type Board, describeProblem, parseCursor } from '../../model/board.ts';
import { BoardError } from '../../model/errors.ts';
import { matchingTasks, type TaskFilter } from '../../model/filter.ts';
import { isReady, problemHidingWork, readyTasks } from '../../model/readiness.ts';
import type { Actor } from '../../model/rules/context.ts';
import { answerTo, latestRequestId } from '../../model/rules/decisions.ts';
import { summarize } from '../../model/summary.ts';
import { type AnswerView, answerView, type TaskView, taskView } from '../../model/views.ts';
import { findTaskByUid, loadTask, taskIfReadable, tryLoadTask } from '../../store/reading/read-items.ts';
import { readOnlyProblem } from '../../store/reading/read-only.ts';
import { type TaskOffer, taskOffer } from '../claims/offer.ts';
import { handOutObstacle } from '../claims/paused-checkout.ts';
import { refuseOldId, renumberedError } from '../claims/renumbered.ts';
import { hiddenClaim } from '../claims/rewound.ts';
import { type Snapshot, takeSnapshot } from '../reading/snapshot.ts';
import type { Session } from '../session.ts';
import { type WaitOptions, waitOnBoard } from './wait-loop.ts';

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

/** A board that may hold work which can't be read is not idle. */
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
      // A slip in an editor is no answer and no withdrawal.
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
