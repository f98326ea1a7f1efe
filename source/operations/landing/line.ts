// A commit's way through the line: it is built on the candidate ahead, checked beside it, and lands when it is first.
import { treeOf } from '../../git/work/ask.ts';
import { commitAsUser, messageOf, signsCommits } from '../../git/work/commits.ts';
import { WORK_DEFAULTS } from '../../model/team/work.ts';
import { type Footing, nextStep, type Standing, widthAfter } from '../../model/work/line.ts';
import type { Candidate } from '../../model/work/state.ts';
import { forgetRedTarget, PlaceInLine } from '../../store/work/line.ts';
import { type Failed, isSetback } from '../workspace/check-folder.ts';
import { runHook } from '../workspace/commands.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { refuseStrays } from '../workspace/stray-commits.ts';
import { moveTarget, targetTip } from '../workspace/target.ts';
import { type Build, footingOf } from './candidate.ts';
import { asBlocked, pushLanding } from './upstream.ts';

/** What goes through the line: a task's work, or a revert. A result other than undefined ends its turn. */
export type Rider<Result> = {
  onQueued?: (() => void) | undefined;
  /** `included` has the uids of the work ahead that the parent holds. Undefined if it can't be built on that. */
  check: (build: Build, included: string[]) => Promise<Candidate | Failed | undefined>;
  /** Asked before each step, and so last of all just before the target moves. */
  reconsider: (isFirst: boolean, checked: Candidate | Failed | undefined) => Promise<Result | undefined>;
  land: (candidate: Candidate) => Promise<Result | undefined>;
  /** It has failed on the target itself, and has left the line. */
  fail: (failed: Failed, target: Footing) => Promise<Result>;
};

/** Signs and pushes the commit as the user does, and moves the target to it. Undefined if the target has moved on. */
export async function deliver(
  work: HeldWork,
  { parent, commit }: Candidate,
  mayPrompt?: boolean,
): Promise<string | undefined> {
  const { root, record } = work;
  const { checkout, isPushed } = record;
  await refuseStrays(root, record);
  const sign = async (): Promise<string> => {
    const [tree, message] = await Promise.all([treeOf(checkout, commit), messageOf(checkout, commit)]);
    return commitAsUser(checkout, { tree, parents: [parent], message }, mayPrompt).catch(asBlocked);
  };
  const signed = (await signsCommits(checkout)) ? await sign() : commit;
  work.apply({ kind: 'moving', commit: signed });
  if (isPushed && !(await pushLanding(work, { commit: signed, parent }))) return undefined;
  // Once the remote has it, it has landed. If the local branch can't follow just now, it does with the next fetch.
  const advance = await moveTarget(root, record, parent, signed).catch((error: unknown) =>
    isPushed ? undefined : Promise.reject(error),
  );
  if (!advance && !isPushed) return undefined;
  forgetRedTarget(root, record.into);
  if (advance?.holder) await runHook(work, 'post-merge', ['0'], advance.holder).catch(() => {});
  return signed;
}

/** The times at which checks of this process have failed. */
const failures: number[] = [];
const CAUTION_MS = 60_000;

type Attempt = {
  stop: AbortController;
  ended?: Promise<void>;
  result?: Candidate | Failed | undefined;
  error?: unknown;
};

/** Checks in the background, and keeps the ticket up to date. */
function startAttempt(
  work: HeldWork,
  rider: Rider<unknown>,
  place: PlaceInLine,
  { parent, included }: Standing,
): Attempt {
  const attempt: Attempt = { stop: new AbortController() };
  const signal = AbortSignal.any([attempt.stop.signal, work.progress.signal ?? attempt.stop.signal]);
  let built: Footing | undefined;
  const show = (outcome: 'checking' | 'passed' | 'failed'): void => place.show({ on: parent, result: built, outcome });
  const onBuilt = (result: Footing): void => {
    built = result;
    show('checking');
  };
  show('checking');
  attempt.ended = rider.check({ parent, signal, onBuilt }, included).then(
    (result) => {
      attempt.result = result;
      if (result && isSetback(result) && result.command) failures.push(Date.now());
      show(result && !isSetback(result) ? 'passed' : 'failed');
    },
    (error: unknown) => {
      if (!attempt.stop.signal.aborted) attempt.error = error;
    },
  );
  return attempt;
}

async function endAttempt(attempt: Attempt | undefined): Promise<void> {
  attempt?.stop.abort();
  await attempt?.ended;
}

export async function rideLine<Result>(work: HeldWork, rider: Rider<Result>): Promise<Result> {
  const { root, record } = work;
  const place = await PlaceInLine.take(root, record.into, record.uid);
  rider.onQueued?.();
  let attempt: Attempt | undefined;
  try {
    for (; ; await place.untilChange()) {
      work.progress.signal?.throwIfAborted();
      if (attempt && 'error' in attempt) throw attempt.error;
      const ahead = place.ahead();
      const target = ahead.length > 0 ? undefined : await footingOf(record, await targetTip(record));
      const recentFailures = failures.filter((at) => Date.now() - at < CAUTION_MS).length;
      const step = nextStep(
        place.ticket,
        ahead,
        target,
        widthAfter(record.checks ?? WORK_DEFAULTS.checks, recentFailures),
      );
      if (step.kind === 'wait') continue;
      await endAttempt(attempt);

      const checked = step.kind === 'build' ? undefined : attempt?.result;
      const early = await rider.reconsider(step.kind !== 'build', checked);
      if (early) return early;
      if (checked && isSetback(checked)) {
        place.leave();
        return await rider.fail(checked, step.standing.parent);
      }
      // The same code under it may be another commit, as when the one ahead was signed. That costs no second check.
      const isReady = checked?.parent === step.standing.parent.commit;
      work.progress.onPhase?.(isReady ? 'landing' : 'checking');
      const landed = isReady ? await rider.land(checked) : undefined;
      if (landed) return landed;
      if (isReady) place.show(undefined);
      else attempt = startAttempt(work, rider, place, step.standing);
    }
  } finally {
    await endAttempt(attempt);
    place.leave();
  }
}
