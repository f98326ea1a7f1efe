// Marking a task Done once its work is on the target, whoever put it there.
import { branchTip, gitLine, isAncestor } from '../../git/work/ask.ts';
import { commitHolding, commitWithLine } from '../../git/work/trees.ts';
import { BoardError } from '../../model/errors.ts';
import { finishLanded } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import { submittedNow, type Target, type WorkRecord } from '../../model/work/state.ts';
import { markLanded } from '../../store/work/records.ts';
import { saveLandedVerdict } from '../../store/work/reviews.ts';
import { requireWholeBoard } from '../recovery/rewound-board.ts';
import type { Session } from '../session.ts';
import { changeByUid } from '../workspace/by-uid.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { undecidedStrays } from '../workspace/stray-commits.ts';
import { awaitTargetMove, targetTip } from '../workspace/target.ts';
import { trailerPattern } from './commit-message.ts';

/** `commit` is null for work that changed no file. */
export async function finishTask(work: HeldWork, commit: string | null, isByHand = false): Promise<void> {
  const { into, state } = work.record;
  // Finishing a file that git has rewound to before the start removes no `branch` key, so a later merge would keep it.
  const branch = (await work.readTask())?.branch;
  if (!branch) await requireWholeBoard(work.session);
  if (commit && 'submission' in state && state.verdict) saveLandedVerdict(work.root, commit, state.verdict);
  if ('submission' in state) markLanded(work.root, state.submission.id);
  await work.changeTask((task, context) => {
    if (commit && task.landed?.commit === commit) return task;
    if (branch && !task.branch)
      throw new BoardError('board_unavailable', `Task ${task.id} has just lost its branch.`, 'Try again.');
    return finishLanded(task, context, commit ? { commit, into, at: context.now } : null, isByHand);
  });
}

/** The newest commit in `range` that has the task's trailer, with the time at which it was first made. A rebase keeps both. */
async function commitOfTask(
  checkout: string,
  uid: string,
  range: string[],
): Promise<{ commit: string; at: number } | undefined> {
  const commit = await commitWithLine(checkout, range, trailerPattern(uid));
  return commit
    ? { commit, at: Number(await gitLine(checkout, ['log', '-1', '--format=%at', commit, '--'])) * 1000 }
    : undefined;
}

const DAY_MS = 24 * 60 * 60 * 1000;

/** For a task that is about to start: its file may have forgotten its landing, as after a reset of the board. */
export async function finishIfForgotten(session: Session, target: Target, task: Task): Promise<boolean> {
  const { id: taskId, uid, createdAt, history, landed } = task;
  const since = createdAt ? [`--since=${new Date(Date.parse(createdAt) - DAY_MS).toISOString()}`] : [];
  const found = uid && (await commitOfTask(target.checkout, uid, [await targetTip(target), ...since]));
  if (!found || landed?.commit === found.commit) return false;
  const isReopened = history.some(
    ({ kind, at }) => (kind === 'finish' || kind === 'discard') && Date.parse(at) >= found.at,
  );
  if (isReopened) return false;
  await changeByUid(session, { uid, taskId }, (latest, context) =>
    finishLanded(latest, context, { commit: found.commit, into: target.into, at: context.now }, true),
  );
  return true;
}

export type Found = { commit: string; isByHand: boolean };

/** The commit that holds the work already. Part of a running agent's work on the target finishes nothing. */
export async function findLanded(root: string, record: WorkRecord, task: Task | undefined): Promise<Found | undefined> {
  const { checkout, into, state, uid, startedAt } = record;
  const tip = 'submission' in state && (await branchTip(checkout, into));
  if (!tip) return undefined;
  if (state.kind === 'landing' && (await isAncestor(checkout, state.commit, tip)))
    return { commit: state.commit, isByHand: false };
  if (tip === state.submission.base) return undefined;
  const own = state.candidate && (await commitOfTask(checkout, uid, [tip, `^${state.submission.base}`]));
  if (own && own.at >= startedAt - 1000 && own.commit !== task?.landed?.commit)
    return { commit: own.commit, isByHand: false };
  if (task && !submittedNow(state, task)) return undefined;
  const commit = await commitHolding(checkout, state.submission, tip);
  return commit && !(await undecidedStrays(root, record)) ? { commit, isByHand: true } : undefined;
}

/** Gives the commit. The worktree is left for the caller to remove. */
export async function finishIfLanded(work: HeldWork, task: Task | undefined): Promise<string | undefined> {
  const isCutOff = work.record.state.kind === 'landing';
  if (isCutOff) await awaitTargetMove(work.root, work.record);
  const landed = await findLanded(work.root, work.record, task);
  if (landed && task) await finishTask(work, landed.commit, landed.isByHand);
  if (!landed && isCutOff) work.apply({ kind: 'not-moved' });
  return landed?.commit;
}
