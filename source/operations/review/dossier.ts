// What a reviewer is given, and what becomes of its verdict.
import path from 'node:path';
import { makeCommit } from '../../git/work/ask.ts';
import { fileInTree, patchBetween } from '../../git/work/patch.ts';
import { replay } from '../../git/work/trees.ts';
import { LIMITS } from '../../model/limits.ts';
import { record as addToHistory } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import { describeComment, quoteOf } from '../../model/team/review.ts';
import type { Concern } from '../../model/work/concerns.ts';
import type { Setback } from '../../model/work/state.ts';
import {
  blockingOf,
  describeFinding,
  describeVerdict,
  type Finding,
  headline,
  unmetOf,
  VERDICT,
  type Verdict,
} from '../../model/work/verdict.ts';
import { shorten } from '../../text/length.ts';
import { readCurrentText } from '../briefing/current-text.ts';
import { withoutSecrets } from '../concerns/secrets.ts';
import type { HeldWork } from '../workspace/held-work.ts';

export type Dossier = {
  task: Task;
  plan: string;
  /** The work as one commit on its base, so that its lines count as they do in the worktree and in `agboard diff`. */
  commit: string;
  patch: string;
  passedChecks: string[];
  concerns: Concern[];
  /** The project's REVIEW.md, from before the change. */
  guide: string | undefined;
  /** The last verdict, if it failed the work, and what has changed since. */
  earlier: { verdict: Verdict; fix: string } | undefined;
};

export async function dossierOf(work: HeldWork, task: Task): Promise<Dossier> {
  const { checkout, subfolder, failedReview } = work.record;
  const { submission, candidate } = work.submitted;
  const { base, tree } = submission;
  const guideIn = (folder: string): Promise<string | undefined> =>
    fileInTree(checkout, base, path.posix.join(folder, 'REVIEW.md'));
  // What was reviewed is first brought up to this base, or other tasks' landings would show as part of the fix.
  const reviewed = failedReview && (await replay(checkout, failedReview, base).catch(() => undefined));
  return {
    task,
    plan: readCurrentText(work.root, task)?.plan ?? '',
    commit: await makeCommit(checkout, tree, [base], 'The work under review'),
    patch: await patchBetween(checkout, base, tree),
    passedChecks: candidate?.checks.map(({ command }) => command) ?? [],
    concerns: submission.concerns ?? [],
    guide: (await guideIn(subfolder)) ?? (await guideIn('')),
    earlier: reviewed && { verdict: failedReview.verdict, fix: await patchBetween(checkout, reviewed.tree, tree) },
  };
}

export async function keepVerdict(work: HeldWork, verdict: Verdict): Promise<void> {
  const { id, base, tree } = work.submitted.submission;
  const text = shorten(describeVerdict(verdict), LIMITS.reason);
  work.log('runner', 'message', text);
  const actor = { ...work.session.actor, name: 'reviewer' };
  await work.changeTask((task, context) => addToHistory(task, { ...context, actor }, VERDICT, text));
  work.apply({ kind: 'judged', submissionId: id, verdict });
  if (verdict.result !== 'none')
    work.note({ failedReview: verdict.result === 'fail' ? { base, tree, verdict } : undefined });
}

/** Minor findings are left out, since they must never cost a round. */
export async function setbackFor({ record, submitted }: HeldWork, verdict: Verdict): Promise<Setback> {
  const asComment = async (finding: Finding): Promise<string> => {
    const { path: file, line, text } = finding;
    if (file === null || line === null) return describeFinding(finding);
    const lines = (await fileInTree(record.checkout, submitted.submission.tree, file))?.split('\n') ?? [];
    const quote = quoteOf(lines.slice(line - 1, line).map(withoutSecrets));
    return describeComment({ path: file, from: line, to: line, isRemoved: false, quote, text });
  };
  const unmet = unmetOf(verdict).map(({ id, why }) => `${id} is not met: ${why}`);
  const comments = await Promise.all(blockingOf(verdict).map(asComment));
  return {
    kind: 'review',
    summary: headline({ ...verdict, findings: blockingOf(verdict) }),
    detail: [...unmet, ...comments].join('\n\n'),
  };
}
