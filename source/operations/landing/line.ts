// One task's way through the line: it is built on the candidate ahead, checked beside it, and lands when it is first.
import { treeOf } from '../../git/work/ask.ts';
import { commitAsUser, messageOf, signsCommits } from '../../git/work/commits.ts';
import type { Task } from '../../model/task.ts';
import { type LandMode, WORK_DEFAULTS } from '../../model/team/work.ts';
import { type Footing, nextStep, type Standing, widthAfter } from '../../model/work/line.ts';
import { type Candidate, mayLand, type Setback } from '../../model/work/state.ts';
import { forgetRedTarget, PlaceInLine } from '../../store/work/line.ts';
import { type Failed, isSetback } from '../workspace/check-folder.ts';
import { runHook } from '../workspace/commands.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { refuseStrays } from '../workspace/stray-commits.ts';
import { moveTarget, targetTip } from '../workspace/target.ts';
import { outOfOrderError, unlandedBelow } from './ahead.ts';
import { checkOn, footingOf } from './candidate.ts';
import { finishIfLanded, finishTask } from './finish.ts';
import { blame } from './red-target.ts';
import { asBlocked, pushLanding } from './upstream.ts';

export type LandingRequest = {
  /** Work that was submitted under this mode needs no approval. */
  mode: LandMode;
  /** A passphrase can be asked for on the terminal. */
  mayPrompt?: boolean | undefined;
  /** The task may be the one to mend a red target, so it goes back and doesn't wait. */
  mayMend?: boolean | undefined;
  onQueued?: (() => void) | undefined;
};

/** `onto` is the commit on which the work failed, which the agent needs to see. */
export type Landing =
  { outcome: 'done' | 'submitted' | 'withdrawn' | 'asked' } | { outcome: 'back'; setback: Setback; onto?: string };

export const notLanded = (task: Task | undefined): Landing => ({
  outcome: task?.submittedAt ? 'submitted' : 'withdrawn',
});

/** The times at which checks of this process have failed. */
const failures: number[] = [];
const CAUTION_MS = 60_000;

/** False if the target has moved on since the check. */
async function deliver(work: HeldWork, { parent, commit }: Candidate, { mayPrompt }: LandingRequest): Promise<boolean> {
  const { root, record } = work;
  const { checkout, isPushed } = record;
  await refuseStrays(root, record);
  const signed = (await signsCommits(checkout))
    ? await commitAsUser(
        checkout,
        { tree: await treeOf(checkout, commit), parents: [parent], message: await messageOf(checkout, commit) },
        mayPrompt,
      ).catch(asBlocked)
    : commit;
  work.apply({ kind: 'moving', commit: signed });
  if (isPushed && !(await pushLanding(work, { commit: signed, parent }))) return false;
  // Once the remote has it, it has landed. If the local branch can't follow just now, it does with the next fetch.
  const advance = await moveTarget(root, record, parent, signed).catch((error: unknown) =>
    isPushed ? undefined : Promise.reject(error),
  );
  if (!advance && !isPushed) return false;
  forgetRedTarget(root, record.into);
  if (advance?.holder) await runHook(work, 'post-merge', ['0'], advance.holder).catch(() => {});
  await finishTask(work, signed);
  return true;
}

type Attempt = { stop: AbortController; ended: Promise<void>; result?: Candidate | Failed; error?: unknown };

/** Checks in the background, and keeps the ticket up to date. */
function startAttempt(work: HeldWork, task: Task, place: PlaceInLine, { parent, included }: Standing): Attempt {
  const stop = new AbortController();
  const signal = AbortSignal.any([stop.signal, work.progress.signal ?? stop.signal]);
  let result: Footing | undefined;
  const show = (outcome: 'checking' | 'passed' | 'failed'): void => place.show({ on: parent, result, outcome });
  const onBuilt = (built: Footing): void => {
    result = built;
    show('checking');
  };
  const check = async (): Promise<void> => {
    // Without the work that it is built on, a check would say nothing.
    if ((await unlandedBelow(work, task, included)).length > 0) return show('failed');
    attempt.result = await checkOn(work, task, { parent, signal, onBuilt });
    if (isSetback(attempt.result) && attempt.result.command) failures.push(Date.now());
    show(isSetback(attempt.result) ? 'failed' : 'passed');
  };
  place.show({ on: parent, outcome: 'checking' });
  const attempt: Attempt = {
    stop,
    ended: check().catch((error: unknown) => {
      if (!stop.signal.aborted) attempt.error = error;
    }),
  };
  return attempt;
}

async function endAttempt(attempt: Attempt | undefined): Promise<void> {
  attempt?.stop.abort();
  await attempt?.ended;
}

export async function landInLine(work: HeldWork, first: Task, request: LandingRequest): Promise<Landing> {
  const { root, record } = work;
  const place = await PlaceInLine.take(root, record.into, record.uid);
  request.onQueued?.();
  let task = first;
  let attempt: Attempt | undefined;
  try {
    for (; ; await place.untilChange()) {
      work.progress.signal?.throwIfAborted();
      if (attempt && 'error' in attempt) throw attempt.error;
      const ahead = place.ahead();
      const target = ahead.length > 0 ? undefined : await footingOf(record, await targetTip(work.record));
      const width = widthAfter(
        record.checks ?? WORK_DEFAULTS.checks,
        failures.filter((at) => Date.now() - at < CAUTION_MS).length,
      );
      const step = nextStep(place.ticket, ahead, target, width);
      if (step.kind === 'wait') continue;
      await endAttempt(attempt);

      // A check takes time, so this is asked again, and last of all just before the target moves.
      const latest = await work.readTask();
      if (!latest || !mayLand(work.record.state, latest, request.mode)) return notLanded(latest);
      task = latest;
      const result = step.kind === 'build' ? undefined : attempt?.result;
      if (step.kind !== 'build') {
        const below = await unlandedBelow(work, task);
        if (below.length > 0) throw outOfOrderError(task.id, below);
        const isSound = result && !isSetback(result) && result.commit !== result.parent;
        if (!isSound && (await finishIfLanded(work, task))) return { outcome: 'done' };
      }
      if (result && isSetback(result)) {
        place.leave();
        return {
          outcome: 'back',
          setback: await blame(work, result, request.mayMend),
          onto: step.standing.parent.commit,
        };
      }
      // The same code under it may be another commit, as when the one ahead was signed. That costs no second check.
      if (result?.parent === step.standing.parent.commit) {
        work.progress.onPhase?.('landing');
        if (result.commit === result.parent) await finishTask(work, null);
        if (result.commit === result.parent || (await deliver(work, result, request))) return { outcome: 'done' };
        // A push may have got through although its answer didn't.
        if (await finishIfLanded(work, task)) return { outcome: 'done' };
        place.show(undefined);
      } else {
        work.progress.onPhase?.('checking');
        attempt = startAttempt(work, task, place, step.standing);
      }
    }
  } finally {
    await endAttempt(attempt);
    place.leave();
  }
}
