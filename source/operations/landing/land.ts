// What becomes of submitted work: it is checked, and then lands, goes into a pull request, waits, or goes back.

import { BoardError, isBoardError } from '../../model/errors.ts';
import { type BackOutcome, goBack } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import { WORK_DEFAULTS } from '../../model/team/work.ts';
import { mayLand, type Setback } from '../../model/work/state.ts';
import { raiseConcerns } from '../concerns/of-work.ts';
import { requireWholeBoard } from '../recovery/rewound-board.ts';
import { isSetback } from '../workspace/check-folder.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { removeLanded } from '../workspace/remove.ts';
import { conflictIn } from '../workspace/submit.ts';
import { bringIn } from '../workspace/worktree.ts';
import { groundOf, OutOfOrder, outOfOrderError, unlandedBelow } from './ahead.ts';
import { checkOn, type Landing, type LandingRequest, notLanded } from './candidate.ts';
import { finishIfLanded, finishTask } from './finish.ts';
import { deliver, rideLine } from './line.ts';
import { checkAndOffer } from './pull-request.ts';
import { blame, refuseWhileRed } from './red-target.ts';
import { fetchTarget, followUpstream, returnToLocalTarget } from './upstream.ts';

const BELOW_HAS_CHANGED =
  'That work may have been redone or discarded since you began. Your side may still have lines of its old version, and those must go: keep only your own change.';

/** Gives the task back to the agents, with what they need to know. Its worktree is first brought up to `onto`. */
export async function sendBackWith(
  work: HeldWork,
  { setback, onto }: { setback: Setback; onto?: string },
): Promise<BackOutcome> {
  const { into, isAhead } = work.record;
  const conflicts = onto ? await bringIn(work, onto, into) : [];
  const conflict = isAhead
    ? { ...conflictIn(conflicts, `${into} or the work that it builds on`), advice: BELOW_HAS_CHANGED }
    : conflictIn(conflicts, into);
  const told = conflicts.length > 0 ? conflict : setback;
  work.apply({ kind: 'set-back', setback: told });
  if (told.kind !== 'check_failed') work.log('runner', 'message', told.summary);
  let outcome: BackOutcome = 'check_failed';
  await work.changeTask((task, context) => {
    const result = goBack(task, context, told, work.record.tries ?? WORK_DEFAULTS.tries);
    outcome = result.outcome;
    return result.task;
  });
  return outcome;
}

async function checkOnly(work: HeldWork, task: Task, { mayMend }: LandingRequest): Promise<Landing> {
  const ground = await groundOf(work, task);
  const result = await checkOn(work, task, ground);
  if (isSetback(result))
    return { outcome: 'back', setback: await blame(work, result, mayMend), onto: ground.parent.commit };
  if (work.submitted.obstacle) work.apply({ kind: 'obstructed', obstacle: undefined });
  return { outcome: 'submitted' };
}

function landInLine(work: HeldWork, first: Task, request: LandingRequest): Promise<Landing> {
  const done: Landing = { outcome: 'done' };
  let task = first;
  return rideLine<Landing>(work, {
    onQueued: request.onQueued,
    // Without the work that it is built on, a check would say nothing.
    check: async (build, included) =>
      (await unlandedBelow(work, task, included)).length > 0 ? undefined : checkOn(work, task, build),
    async reconsider(isFirst, checked) {
      const latest = await work.readTask();
      if (!latest || !mayLand(work.record.state, latest, request.mode)) {
        await requireWholeBoard(work.session);
        return notLanded(latest);
      }
      task = latest;
      const below = isFirst ? await unlandedBelow(work, task) : [];
      if (below.length > 0) throw outOfOrderError(task.id, below);
      // Work that conflicts or changes nothing may have been merged by hand meanwhile.
      const isOdd = checked && (isSetback(checked) || checked.commit === checked.parent);
      return isOdd && (await finishIfLanded(work, task)) ? done : undefined;
    },
    async land(candidate) {
      const commit = candidate.commit === candidate.parent ? null : await deliver(work, candidate, request.mayPrompt);
      // A push may have got through although its answer didn't.
      if (commit === undefined) return (await finishIfLanded(work, task)) ? done : undefined;
      await finishTask(work, commit);
      return done;
    },
    fail: async (failed, { commit }) => ({
      outcome: 'back',
      setback: await blame(work, failed, request.mayMend),
      onto: commit,
    }),
  });
}

async function decide(work: HeldWork, task: Task, request: LandingRequest): Promise<Landing> {
  const { remote, isForPullRequest, isPushed, state } = work.record;
  // A person's `land` may have put the work below in the line ahead, which the line itself looks into.
  const isCleared =
    mayLand(state, task, request.mode) &&
    ((request.onQueued && !isForPullRequest) || (await unlandedBelow(work, task)).length === 0);
  if (isPushed && isCleared) await followUpstream(work);
  if (await finishIfLanded(work, task)) return { outcome: 'done' };
  const setback = work.submitted.approval ? undefined : raiseConcerns(work, task);
  if (setback) return { outcome: 'back', setback };
  await refuseWhileRed(work);
  work.progress.onPhase?.('checking');
  if (remote && isForPullRequest) {
    if (isCleared) return checkAndOffer(work, task, { ...work.record, remote }, request);
    await fetchTarget(work.root, { ...work.record, remote }, work.progress.signal);
  }
  if (!isCleared) return checkOnly(work, task, request);
  await returnToLocalTarget(work);
  return landInLine(work, task, request);
}

/** Throws `land_blocked`, `task_blocked` and `not_trusted`, which are worth waiting out. */
export async function checkAndLand(work: HeldWork, task: Task, request: LandingRequest): Promise<Landing> {
  try {
    const landing = await decide(work, task, request);
    if (landing.outcome === 'done') await removeLanded(work);
    return landing;
  } catch (error) {
    if (!isBoardError(error) || error.code !== 'land_blocked' || error instanceof OutOfOrder) throw error;
    noteObstacle(work, error.message);
    throw new BoardError(
      'land_blocked',
      `Task ${task.id} can't land on ${work.record.into} yet. ${error.message}`,
      error.reason,
    );
  }
}

/** For the Inbox and `doctor`. */
export function noteObstacle(work: HeldWork, obstacle: string): void {
  if (work.record.state.kind === 'landing') work.apply({ kind: 'not-moved' });
  if (work.record.state.kind === 'submitted') work.apply({ kind: 'obstructed', obstacle });
}
