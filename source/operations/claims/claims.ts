import { type Problem, taskFile } from '../../model/board.ts';
import { isBoardError } from '../../model/errors.ts';
import { matchingTasks, type TaskFilter } from '../../model/filter.ts';
import { openTasks } from '../../model/order.ts';
import { blockedBy, isSilent, isWorkable, readyTasks } from '../../model/readiness.ts';
import { optionalReason } from '../../model/requests/inputs.ts';
import { claim, release } from '../../model/rules/claims.ts';
import type { Context } from '../../model/rules/context.ts';
import { setState } from '../../model/rules/states.ts';
import { isHeld } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { dropClaim } from '../../store/kept/writes.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { readOnlyProblem } from '../../store/reading/read-only.ts';
import { isSynced } from '../../store/sync/home.ts';
import { readWorkingFile } from '../../store/working-files.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { applyRule, applyRuleToFound, changeTask, type TaskChange, write, writeWithoutSync } from '../change.ts';
import type { Session } from '../session.ts';
import type { WrittenClaim } from '../sync/agreement.ts';
import { hiddenClaim, hiddenClaimError, type TaskOffer, taskOffer } from './offer.ts';
import { handOutObstacle } from './paused-checkout.ts';
import { refuseOldId } from './renumbered.ts';

type ClaimRequest = {
  id?: number | undefined;
  staleAfterSeconds?: number | undefined;
  /** On a synced board whose remote is away, throw `remote_unavailable` and make no provisional claim. */
  mustBeAgreed?: boolean | undefined;
  /** Called for each task that would have been taken, but whose file can't be written. */
  onPassedOver?: (problem: Problem) => void;
  filter?: TaskFilter | undefined;
  /** Submitted dependencies don't block it, since the runner starts it on top of their work. */
  isAhead?: boolean | undefined;
};

type Claimed = { task: Task; written: WrittenClaim };

function claimFirst(
  transaction: Transaction,
  context: Context,
  name: string,
  { id, staleAfterSeconds, onPassedOver, filter = {}, isAhead }: ClaimRequest,
): Claimed | undefined {
  const { board } = transaction;
  const take = (taskId: number): Claimed => {
    const file = taskFile(taskId);
    const read = (): Buffer => readWorkingFile(board.root, file) ?? Buffer.of();
    const before = read();
    const { after } = applyRuleToFound(transaction, context, taskId, (task) => {
      const hidden = hiddenClaim(board, task, staleAfterSeconds);
      if (hidden) throw hiddenClaimError(task, hidden);
      const blockers = blockedBy(task, board).filter((id) => !(isAhead && board.open.get(id)?.submittedAt));
      return claim(task, context, { name, staleAfterSeconds, blockedBy: blockers });
    });
    return { task: after, written: { file, before, after: read() } };
  };
  if (id !== undefined) {
    refuseOldId(board.root, context.actor, id, { isClaim: true });
    return take(id);
  }

  const stale =
    staleAfterSeconds === undefined
      ? []
      : openTasks(board).filter(
          (task) => isWorkable(task, board) && isSilent(task, Date.parse(context.now), staleAfterSeconds),
        );
  for (const candidate of matchingTasks([...readyTasks(board, name), ...stale], filter, board)) {
    const problem = readOnlyProblem(board.root, candidate.id);
    if (problem) {
      onPassedOver?.(problem);
      continue;
    }
    try {
      return take(candidate.id);
    } catch (error) {
      // One task that an editor has just changed, or whose file is full, must not hold up the rest.
      if (!isBoardError(error)) throw error;
    }
  }
  return undefined;
}

/** Takes that task, or without an ID the next one, in one locked step. Undefined if there is none to take. */
export async function claimTask(session: Session, request: ClaimRequest = {}): Promise<TaskOffer | undefined> {
  const obstacle = await handOutObstacle(session.root);
  if (obstacle) throw obstacle;
  const { root, actor } = session;
  const claimHere = (): Promise<Claimed | undefined> =>
    writeWithoutSync(session, (transaction, context) => claimFirst(transaction, context, actor.name, request));
  const { result, isProvisional } = isSynced(root)
    ? await (await import('../sync/agreement.ts')).agreeOnClaim(root, claimHere, Boolean(request.mustBeAgreed))
    : { result: await claimHere(), isProvisional: false };
  if (!result) return undefined;
  const changedFolders = new Set([`tasks/${result.task.id}`]);
  const offer = await taskOffer(await readBoard(root, { changedFolders, savesRarely: true }), result.task);
  return { ...offer, ...(isProvisional && { provisional: true }) };
}

export async function releaseTask(session: Session, id: number, reason?: string): Promise<TaskChange> {
  const why = optionalReason(reason);
  return write(session, (transaction, context) => {
    const change = applyRule(transaction, context, id, (task) => {
      const hidden = isHeld(task) ? undefined : hiddenClaim(transaction.board, task);
      return release(hidden ? { ...task, claimedBy: hidden.agent } : task, context, why);
    });
    if (transaction.keptFolder) dropClaim(transaction.keptFolder, id);
    return change;
  });
}

/** An agent that has gone is no longer Running. It keeps its claims, so that a resumed conversation can go on. */
export async function leaveIdle(session: Session): Promise<void> {
  const isRunning = ({ claimedBy, agentStatus }: Pick<Task, 'claimedBy' | 'agentStatus'>): boolean =>
    claimedBy === session.actor.name && agentStatus === 'running';
  for (const { id } of [...(await readBoard(session.root)).tasks.values()].filter(isRunning)) {
    await changeTask(session, id, (task, context) =>
      isRunning(task) ? setState(task, context, 'idle', "Now idle. The agent's client has ended.") : task,
    );
  }
}
