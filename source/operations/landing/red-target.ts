// A task is blamed for a failing check only once the target itself is known to pass it.
import { BoardError } from '../../model/errors.ts';
import type { RedTarget } from '../../model/work/line.ts';
import type { Setback, Target } from '../../model/work/state.ts';
import { allRedTargets, forgetRedTarget, readRedTarget, saveRedTarget } from '../../store/work/line.ts';
import type { Session } from '../session.ts';
import { projectCheckFor, setupFor } from '../trust/commands.ts';
import { type Failed, isSetback, runTrial } from '../workspace/check-folder.ts';
import { type HeldWork, type Subject, withTasklessWork } from '../workspace/held-work.ts';
import { targetTip } from '../workspace/target.ts';
import { footingOf } from './candidate.ts';
import { askIfSandboxIsAtFault } from './sandbox-trial.ts';

export { allRedTargets, readRedTarget as redTargetOf } from '../../store/work/line.ts';

/** The cause may lie outside the code, as a database that is down does, so a verdict doesn't last for ever. */
const RED_MS = 10 * 60_000;

/** Whether the verdict is about the target as it is now, and was reached after `since`. */
export async function isCurrent(red: RedTarget, target: Target, since = 0): Promise<boolean> {
  const { code } = await footingOf(target, await targetTip(target));
  return red.code === code && red.at >= Math.max(since, Date.now() - RED_MS);
}

/** Those that nobody has changed since they failed. With no runner, nothing else would notice that one was mended. */
export async function unchangedRedTargets(root: string): Promise<RedTarget[]> {
  const found: RedTarget[] = [];
  for (const red of allRedTargets(root)) {
    if (await isCurrent({ ...red, at: Infinity }, { ...red, subfolder: '' }).catch(() => false)) found.push(red);
  }
  return found;
}

/** Runs the project's check on the target, unless the result is known. Undefined if it passes. */
export async function checkTarget(
  session: Session,
  subject: Subject,
  signal?: AbortSignal,
  since?: number,
): Promise<RedTarget | undefined> {
  const { root } = session;
  const { into, checkout, boardPath, remote } = subject;
  const worktree = subject.worktree ?? readRedTarget(root, into)?.worktree ?? checkout;
  return withTasklessWork(session, 'target', { ...subject, worktree }, { signal }, async (bare) => {
    const earlier = readRedTarget(root, into);
    if (earlier && (await isCurrent(earlier, subject, since))) return earlier;
    const tip = await footingOf(subject, await targetTip(subject));
    const runnables = [projectCheckFor(root, subject) ?? []].flat();
    const result = await runTrial(bare, { commit: tip.commit, runnables, signal });
    if (!isSetback(result)) return void forgetRedTarget(root, into);
    const { summary, detail: output } = result;
    const red = {
      ...tip,
      into,
      checkout,
      boardPath,
      remote,
      worktree,
      at: Date.now(),
      summary,
      output,
      first: earlier?.first,
      waiting: [],
    };
    saveRedTarget(root, red);
    return red;
  });
}

const redError = ({ into, summary }: RedTarget): BoardError =>
  new BoardError(
    'land_blocked',
    `${into} fails without any task's work. ${summary}`,
    `The task has used no try. Its work goes on once ${into} passes.`,
  );

/** Saves running a check that has failed on this very target already. */
export async function refuseWhileRed(work: HeldWork): Promise<void> {
  const red = readRedTarget(work.root, work.record.into);
  if (red?.waiting.includes(work.submitted.submission.id) && (await isCurrent(red, work.record))) throw redError(red);
}

/** Gives what the agent is told. Throws `land_blocked` for a task that must wait instead. With `mayMend`, none does. */
export async function blame(work: HeldWork, { command, ...setback }: Failed, mayMend = false): Promise<Setback> {
  const { root, record } = work;
  await askIfSandboxIsAtFault(work, { ...setback, ...(command && { command }) });
  const isProjects =
    command !== undefined &&
    [projectCheckFor(root, record), setupFor(root, record)].some((each) => each?.command === command);
  // A check that looks at the task's number says nothing about a target without one.
  if (
    !isProjects ||
    command.includes('AGBOARD_TASK') ||
    !(await checkTarget(work.session, record, work.progress.signal))
  )
    return setback;
  const red = readRedTarget(root, record.into);
  if (!red) return setback;
  if (mayMend || (red.first ?? record.uid) === record.uid) {
    saveRedTarget(root, { ...red, first: red.first ?? record.uid });
    const advice = `It fails on ${record.into} without your work too. Mend that if it is part of your task. If it is not, say so, and leave it.`;
    return { ...setback, advice: [advice, setback.advice].filter(Boolean).join(' ') };
  }
  saveRedTarget(root, { ...red, waiting: [...red.waiting, work.submitted.submission.id] });
  throw redError(red);
}
