// Pushing checked work, and opening or updating its pull request.
import { askGit, isAncestor } from '../../git/work/ask.ts';
import { continueFrom, messageOf } from '../../git/work/commits.ts';
import { restoreTree } from '../../git/work/snapshot.ts';
import { fullName, type Repository, repositoryOf } from '../../github/repository.ts';
import { LIMITS } from '../../model/limits.ts';
import { noteOffer } from '../../model/rules/work.ts';
import { conditionText, isLandingCondition, type Task } from '../../model/task.ts';
import type { CheckResult } from '../../model/team/work.ts';
import { type Candidate, mayLand, type Offer, type Setback } from '../../model/work/state.ts';
import { inertForCommit } from '../../text/commit-text.ts';
import { escapeMarkdown, onOneLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { isSetback } from '../workspace/check-folder.ts';
import { pushWithHook } from '../workspace/commands.ts';
import { type HeldWork, snapshotOf } from '../workspace/held-work.ts';
import { conflictIn, submitWork } from '../workspace/submit.ts';
import { bringIn, ensureWorktree } from '../workspace/worktree.ts';
import { checkOn, footingOf, type Landing, type LandingRequest, notLanded } from './candidate.ts';
import { finishTask } from './finish.ts';
import { followPullRequest } from './pull-request-outcome.ts';
import { blame } from './red-target.ts';
import { fetchInTurn, fetchTarget, type RemoteTarget } from './upstream.ts';

const [BEGIN, END] = ['<!-- agboard:begin -->', '<!-- agboard:end -->'];
/** GitHub takes 65,536 characters, and a person may add some. */
const LIST_LENGTH = 25_000;
const LINE_LENGTH = 1000;

/** Nothing from a task may mention a person or close an issue, except its own. */
const inert = (text: string): string => escapeMarkdown(inertForCommit(shorten(onOneLine(text), LINE_LENGTH)));

function closingLine({ source }: Task, repository: Repository): string {
  const [, name, number] = (source?.tool === 'github' && /^([\w-]+\/[\w.-]+)#(\d+)$/.exec(source.id)) || [];
  if (!name) return '';
  return `Closes ${name.toLowerCase() === fullName(repository).toLowerCase() ? '' : name}#${number}`;
}

/** A check's output stays on the machine, since it may hold secrets. */
export function describeWork(task: Task, checks: CheckResult[], repository: Repository): string {
  const list = (heading: string, lines: string[]): string =>
    lines.length > 0 ? `## ${heading}\n\n${shorten(lines.join('\n'), LIST_LENGTH)}` : '';
  const conditions = task.acceptance.filter((each) => !isLandingCondition(each));
  const parts = [
    closingLine(task, repository),
    list(
      'Conditions',
      conditions.map((each) => `- [${each.done ? 'x' : ' '}] ${inert(conditionText(each))}`),
    ),
    list(
      'Checks',
      checks.map(({ command, seconds }) => `- ${inert(command)}: passed in ${seconds} s`),
    ) || 'No check was run.',
    `From task ${task.id} on the project's agboard.`,
  ];
  return [BEGIN, ...parts.filter(Boolean), END].join('\n\n');
}

/** What a person has written around the description stays. */
export function withDescription(body: string, description: string): string {
  const [start, end] = [body.indexOf(BEGIN), body.lastIndexOf(END)];
  if (start < 0 || end < start) return `${body}\n\n${description}`.trim();
  return body.slice(0, start) + description + body.slice(end + END.length);
}

/** The task's own branch name, unless the remote has somebody else's of that name. It is noted before it is pushed. */
async function offerOf(work: HeldWork, target: RemoteTarget): Promise<Offer> {
  const { offer, branch, checkout } = work.record;
  if (offer) return offer;
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? branch : `${branch}-${copy}`;
    if (await fetchInTurn(work.root, target, name, work.progress.signal)) continue;
    const fresh = { repository: await repositoryOf(checkout, target.remote), branch: name };
    work.note({ offer: fresh });
    return fresh;
  }
}

/** A reviewer's commits become part of the work, or the next push would undo them. The work stays as cleared as it was. */
async function takeInCommits(work: HeldWork, offer: Offer, pushed: string, tip: string): Promise<Setback | undefined> {
  const { checkout, into, base } = work.record;
  const { submission, approval = {} } = work.submitted;
  await ensureWorktree(work);
  const snapshot = await snapshotOf(work.record);
  if (snapshot.tree !== submission.tree) {
    await work.keepAndTell(snapshot, 'Edits that were made after the submission');
    await restoreTree(work.worktree, snapshot.presentTree, submission.tree);
  }
  const behind = await bringIn(work, tip, into);
  if (behind.length > 0) return conflictIn(behind, into);
  const shared = (await askGit(checkout, ['merge-base', pushed, offer.pushed ?? base])) ?? base;
  const conflicts = await bringIn(work, pushed, 'the pull request', shared);
  work.note({ offer: { ...offer, pushed } });
  if (conflicts.length > 0) return conflictIn(conflicts, 'its pull request');
  const setback = await submitWork(work, submission.submittedAt, undefined, submission.subject);
  if (!setback) work.apply({ kind: 'approved', submissionId: work.submitted.submission.id, approval });
  return setback;
}

async function openOrUpdate(work: HeldWork, task: Task, offer: Offer, { message, checks }: Candidate): Promise<void> {
  const title = shorten(message.split('\n')[0] ?? '', LIMITS.title);
  const body = describeWork(task, checks, offer.repository);
  const { offerPullRequest } = await import('../../github/pull-requests.ts');
  const { number, address } = await offerPullRequest(
    offer.repository,
    { head: offer.branch, base: work.record.into, number: offer.number, title, body },
    // A title that a person has changed on GitHub stays, until the work gets another here.
    (open) => ({ body: withDescription(open.body, body), ...(title !== offer.title && { title }) }),
    {
      signal: work.progress.signal,
      onRateLimit: (seconds) => work.log('runner', 'message', `GitHub's rate limit is used up. Waiting ${seconds} s.`),
    },
  );
  work.note({ offer: { ...offer, number, title, isClosed: false } });
  const { after } = await work.changeTask((latest, context) => noteOffer(latest, context, address, task.submittedAt));
  work.apply({ kind: 'offered', submittedAt: task.submittedAt ?? after.submittedAt });
}

/** For work that may land. It ends up in a pull request, and the task stays submitted. */
export async function checkAndOffer(
  work: HeldWork,
  task: Task,
  target: RemoteTarget,
  request: LandingRequest,
): Promise<Landing> {
  const { signal } = work.progress;
  const { checkout, into } = work.record;
  const news = await followPullRequest(work, { signal });
  if (news) return { outcome: news === 'merged' ? 'done' : 'asked' };
  const tip = await fetchTarget(work.root, target, signal);
  const offer = await offerOf(work, target);
  const pushed = await fetchInTurn(work.root, target, offer.branch, signal);
  if (pushed && !(offer.pushed && (await isAncestor(checkout, pushed, offer.pushed)))) {
    const setback = await takeInCommits(work, offer, pushed, tip);
    if (setback) return { outcome: 'back', setback };
  }
  const checked = await checkOn(work, task, { parent: await footingOf(target, tip) });
  if (isSetback(checked)) return { outcome: 'back', setback: await blame(work, checked, request.mayMend), onto: tip };
  const latest = await work.readTask();
  if (!latest || !mayLand(work.record.state, latest, request.mode)) return notLanded(latest);
  if (checked.commit === checked.parent && (!offer.number || offer.isClosed)) {
    await finishTask(work, null);
    return { outcome: 'done' };
  }

  work.progress.onPhase?.('landing');
  const message = await messageOf(checkout, checked.commit);
  const commit = await continueFrom(checkout, pushed ?? tip, { ...checked, message }, into, request.mayPrompt);
  // Noted first, so that after a kill the pushed commit is not taken for a reviewer's.
  work.note({ offer: { ...offer, pushed: commit } });
  if (commit !== pushed)
    await pushWithHook(work, { root: checkout, remote: target.remote, branch: offer.branch }, commit);
  await openOrUpdate(work, latest, { ...offer, pushed: commit }, checked);
  return { outcome: 'submitted' };
}
