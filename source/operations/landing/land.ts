// Landing: one task at a time, across all processes, and each exactly once.

import { advanceBranch } from '../../git/work/target.ts';
import { BoardError } from '../../model/errors.ts';
import { type BackOutcome, goBack } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import { type Setback, WORK_DEFAULTS } from '../../model/team/work.ts';
import { checkAndOffer } from '../pull-requests/offer.ts';
import { returnToLocalTarget } from '../pull-requests/remote-target.ts';
import type { HeldWork } from '../work/held-work.ts';
import { removeWork } from '../work/remove.ts';
import { targetTip } from '../work/target.ts';
import { findLanded, finishIfLanded, finishTask } from './finish.ts';
import { Turn } from './take-turn.ts';
import { followUpstream, pushLanding } from './upstream.ts';
import { type Checked, isSetback, type Landing, type LandingRequest, verifyWork } from './verify.ts';

/** Gives the task back to the agents, with what they need to know. */
export async function sendBackWith(work: HeldWork, setback: Setback): Promise<BackOutcome> {
  work.save({ setback, blocked: undefined });
  if (setback.kind !== 'check_failed') work.log('runner', 'message', setback.summary);
  let outcome: BackOutcome = 'check_failed';
  await work.changeTask((task, context) => {
    const result = goBack(task, context, setback, work.record.tries ?? WORK_DEFAULTS.tries);
    outcome = result.outcome;
    return result.task;
  });
  return outcome;
}

/** False if the target has moved on since the check. */
async function advanceTarget(work: HeldWork, { commit, parent }: Checked): Promise<boolean> {
  const { into, taskId } = work.record;
  work.save({ landing: commit });
  if (work.record.isPushed && !(await pushLanding(work, { commit, parent }))) return false;
  const advance = await work.withWorktreeList(() => advanceBranch(work.checkout, into, parent, commit));
  // The remote has it, so it has landed. If the local branch can't follow just now, it does with the next fetch.
  if (work.record.isPushed) return true;
  if (advance.kind !== 'blocked') return advance.kind === 'advanced';
  work.save({ blocked: advance.cause });
  const reason = `Nothing has changed. Commit or move what is in the way, or finish what is under way, then run \`agboard land ${taskId}\`.`;
  throw new BoardError('land_blocked', `Task ${taskId} can't land on ${into} yet. ${advance.cause}`, reason);
}

/** The target can't move under it here, except by the person's own commits. */
async function landInTurn(work: HeldWork, first: Checked, { mayLand, subject }: LandingRequest): Promise<Landing> {
  for (let checked = first; ; ) {
    work.progress.signal?.throwIfAborted();
    const task = await work.readTask();
    if (!task || !mayLand(task)) return { outcome: task?.submittedAt ? 'submitted' : 'withdrawn' };
    const isEmpty = checked.commit === checked.parent;
    if (isEmpty || ((await targetTip(work.record)) === checked.parent && (await advanceTarget(work, checked)))) {
      await finishTask(work, isEmpty ? null : checked.commit);
      return { outcome: 'done' };
    }
    // A push may have got through although its answer didn't.
    const landed = await findLanded(work.record);
    if (landed) {
      await finishTask(work, landed.commit, landed.isByHand);
      return { outcome: 'done' };
    }
    const again = await verifyWork(work, task, subject);
    if (isSetback(again)) return { outcome: 'back', setback: again };
    checked = again;
  }
}

async function verifyAndLand(work: HeldWork, task: Task, request: LandingRequest, turn: Turn): Promise<Landing> {
  if (request.mayLand(task)) await turn.takeBriefly();
  const checked = await verifyWork(work, task, request.subject);
  if (isSetback(checked)) return { outcome: 'back', setback: checked };
  if (!request.mayLand(task)) return { outcome: 'submitted' };
  await returnToLocalTarget(work);
  work.progress.onPhase?.('landing');
  await turn.take();
  return landInTurn(work, checked, request);
}

/** Checks the work, and lands it if it may. Throws `land_blocked` and `not_trusted`, which are worth waiting out. */
export async function checkAndLand(work: HeldWork, task: Task, request: LandingRequest): Promise<Landing> {
  if (work.record.isPushed && request.mayLand(task)) await followUpstream(work);
  if (await finishIfLanded(work, task)) return { outcome: 'done' };
  const { remote, isForPullRequest } = work.record;
  if (remote && isForPullRequest) return checkAndOffer(work, task, { ...work.record, remote }, request);
  const turn = new Turn(work);
  const landing = await verifyAndLand(work, task, request, turn).finally(() => turn.end());
  if (landing.outcome === 'done') await removeWork(work, work.record.checked?.commit);
  return landing;
}
