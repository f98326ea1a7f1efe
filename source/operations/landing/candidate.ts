// Making a submission one commit on a parent, and checking that.
import { makeCommit, treeOf } from '../../git/work/ask.ts';
import { messageOf } from '../../git/work/commits.ts';
import { codeIdOf, replay } from '../../git/work/trees.ts';
import { record as addToHistory } from '../../model/rules/context.ts';
import { FLAKY } from '../../model/rules/tries.ts';
import type { Task } from '../../model/task.ts';
import { type LandMode, NO_CHECK } from '../../model/team/work.ts';
import type { Footing } from '../../model/work/line.ts';
import type { Candidate, Setback, Target } from '../../model/work/state.ts';
import { conditionChecks, projectCheckFor } from '../trust/commands.ts';
import { type Failed, isSetback, runTrial } from '../workspace/check-folder.ts';
import { distinct } from '../workspace/commands.ts';
import type { HeldWork } from '../workspace/held-work.ts';
import { conflictIn } from '../workspace/submit.ts';
import { landingMessage } from './commit-message.ts';

export async function footingOf({ checkout, boardPath }: Target, commit: string): Promise<Footing> {
  return { commit, code: await codeIdOf(checkout, commit, boardPath) };
}

/** What the hooks made of the last candidate holds while its message, and the code under it, stay the same. */
async function reusable(work: HeldWork, parent: Footing, message: string): Promise<Candidate | undefined> {
  const { candidate } = work.submitted;
  if (candidate?.message !== message || candidate.commit === candidate.parent) return undefined;
  // No ref keeps a candidate, so git may have cleared it away.
  const [under] = await Promise.all(
    [candidate.parent, candidate.commit].map((commit) => footingOf(work.record, commit)),
  ).catch(() => []);
  return under?.code === parent.code ? candidate : undefined;
}

async function commitOn(
  work: HeldWork,
  parent: string,
  message: string,
  earlier: Candidate | undefined,
): Promise<string | Setback> {
  const { checkout, into } = work.record;
  if (earlier?.parent === parent) return earlier.commit;
  const change = earlier
    ? { base: earlier.parent, tree: await treeOf(checkout, earlier.commit) }
    : work.submitted.submission;
  const [{ tree, conflicts }, parentTree] = await Promise.all([
    replay(checkout, change, parent),
    treeOf(checkout, parent),
  ]);
  if (conflicts.length > 0) return conflictIn(conflicts, into);
  return tree === parentTree
    ? parent
    : makeCommit(checkout, tree, [parent], earlier ? await messageOf(checkout, earlier.commit) : message);
}

export type Build = {
  parent: Footing;
  below?: string[];
  signal?: AbortSignal | undefined;
  /** Called before the checks, and again if a hook changes the commit. */
  onBuilt?: (result: Footing) => void;
};

/** Notes the candidate if it passes. */
export async function checkOn(
  work: HeldWork,
  task: Task,
  { parent, below, signal = work.progress.signal, onBuilt }: Build,
): Promise<Candidate | Failed> {
  const { root, record, submitted } = work;
  const [projectCheck, ownChecks] = [projectCheckFor(root, record), conditionChecks(root, task, record)];
  const message = landingMessage(task, record.uid, submitted);
  const earlier = await reusable(work, parent, message);
  const commit = await commitOn(work, parent.commit, message, earlier);
  if (typeof commit !== 'string') return commit;
  const announce = async (built: string): Promise<void> => onBuilt?.(await footingOf(record, built));
  await announce(commit);

  const isEmpty = commit === parent.commit;
  const runnables = distinct(isEmpty ? ownChecks : [projectCheck, ...ownChecks]);
  if (runnables.length === 0 && !isEmpty && !submitted.candidate) work.log('runner', 'message', NO_CHECK);
  const unhooked = isEmpty || earlier ? undefined : { parent: parent.commit, message, onHooked: announce };
  const result = await runTrial(work, { commit, runnables, unhooked, signal });
  if (isSetback(result)) return result;
  const isFlaky = result.isFlaky ?? submitted.candidate?.isFlaky;
  const candidate = { ...result, parent: parent.commit, message, below, isFlaky };
  work.apply({ kind: 'checked', submissionId: submitted.submission.id, candidate });
  if (result.isFlaky)
    await work.changeTask((latest, context) =>
      addToHistory(latest, context, FLAKY, 'The check is flaky: it failed, and passed when it was run again.'),
    );
  return candidate;
}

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
