// Pushing checked work, and opening or updating its pull request.
import { isAncestor } from '../../git/work/ask.ts';
import { mergeTarget } from '../../git/work/commits.ts';
import { adoptPushed, continueFrom, pushCommit } from '../../git/work/remote.ts';
import { repositoryOf } from '../../github/repository.ts';
import { LIMITS } from '../../model/limits.ts';
import { noteOffer } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import type { Offer } from '../../model/team/work.ts';
import { shorten } from '../../text/length.ts';
import { conflictIn } from '../landing/candidate.ts';
import { commandOptions } from '../landing/checks.ts';
import { finishTask } from '../landing/finish.ts';
import { type Checked, isSetback, type Landing, type LandingRequest, verifyWork } from '../landing/verify.ts';
import type { HeldWork } from '../work/held-work.ts';
import { removeWork } from '../work/remove.ts';
import { describeWork, withDescription } from './description.ts';
import { followPullRequest } from './outcome.ts';
import { fetchInTurn, fetchTarget, type RemoteTarget } from './remote-target.ts';

/** The task's own branch name, unless the remote has somebody else's of that name. It is noted before it is pushed. */
async function offerOf(work: HeldWork, target: RemoteTarget): Promise<Offer> {
  const { offer, branch, checkout } = work.record;
  if (offer) return offer;
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? branch : `${branch}-${copy}`;
    if (await fetchInTurn(work.root, target, name, work.progress.signal)) continue;
    const fresh = { repository: await repositoryOf(checkout, target.remote), branch: name };
    work.save({ offer: fresh });
    return fresh;
  }
}

async function openOrUpdate(work: HeldWork, task: Task, offer: Offer, { message, checks }: Checked): Promise<void> {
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
  const { after } = await work.changeTask((latest, context) => noteOffer(latest, context, address, task.submittedAt));
  work.save({
    offer: { ...offer, number, title, isClosed: false, submittedAt: after.submittedAt },
    blocked: undefined,
  });
}

/** Like `checkAndLand`, but the work ends up in a pull request, and the task stays submitted. */
export async function checkAndOffer(
  work: HeldWork,
  task: Task,
  target: RemoteTarget,
  { mayLand, subject }: LandingRequest,
): Promise<Landing> {
  const { signal } = work.progress;
  const news = await followPullRequest(work, { signal });
  if (news) return { outcome: news === 'merged' ? 'done' : 'asked' };
  await fetchTarget(work.root, target, signal);
  let checked = await verifyWork(work, task, subject);
  if (isSetback(checked)) return { outcome: 'back', setback: checked };
  if (!mayLand(task)) return { outcome: 'submitted' };

  const { worktree, checkout, branch, into } = work.record;
  const offer = await offerOf(work, target);
  const pushed = await fetchInTurn(work.root, target, offer.branch, signal);
  if (pushed && !(await isAncestor(worktree, pushed, 'HEAD'))) {
    // A reviewer has added commits. They become part of the work, or the next push would undo them.
    work.save({ offer: { ...offer, merged: pushed } });
    const conflicts = await mergeTarget(work.worktree, pushed, pushed, 'the pull request');
    checked = conflicts.length > 0 ? conflictIn(conflicts, 'its pull request') : await verifyWork(work, task, subject);
    if (isSetback(checked)) return { outcome: 'back', setback: checked };
  }
  const latest = await work.readTask();
  if (!latest || !mayLand(latest)) return { outcome: latest?.submittedAt ? 'submitted' : 'withdrawn' };
  if (checked.commit === checked.parent && (!offer.number || offer.isClosed)) {
    await finishTask(work, null);
    await removeWork(work, checked.commit);
    return { outcome: 'done' };
  }

  work.progress.onPhase?.('landing');
  const commit = pushed ? await continueFrom(worktree, pushed, checked, into) : checked.commit;
  await adoptPushed(work.worktree, branch, commit);
  if (commit !== pushed)
    await pushCommit(checkout, { remote: target.remote, branch: offer.branch }, commit, commandOptions(work));
  await openOrUpdate(work, latest, { ...offer, pushed: commit }, checked);
  return { outcome: 'submitted' };
}
