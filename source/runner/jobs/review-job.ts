// A model's review of checked work.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { judgedConditions, reviewPrompt } from '../../agents/prompt/review.ts';
import type { RunnableClient } from '../../clients/client.ts';
import { isBoardError } from '../../model/errors.ts';
import { hasReviewRounds } from '../../model/rules/tries.ts';
import type { Task } from '../../model/task.ts';
import { agentText } from '../../model/team/agent-choice.ts';
import { formatTime } from '../../model/time.ts';
import { isUnjudged, mayLand, type WorkRecord } from '../../model/work/state.ts';
import { noVerdict, type Verdict, verdictOf } from '../../model/work/verdict.ts';
import type { Landing, LandingRequest } from '../../operations/landing/candidate.ts';
import { checkAndLand } from '../../operations/landing/land.ts';
import { dossierOf, keepVerdict, setbackFor } from '../../operations/review/dossier.ts';
import { OPINION_SCHEMA, readOpinion } from '../../operations/review/opinion.ts';
import type { HeldWork } from '../../operations/workspace/held-work.ts';
import { printedText } from '../../text/printed.ts';
import type { RunState } from '../run-state.ts';
import { askAgent } from './ask-agent.ts';
import type { Job, LiveAgent } from './job.ts';

const PLACE_POLL_MS = 100;

/** Undefined without a reviewer, and null for the team's command. */
export function reviewerFor({ options }: RunState, { conversation }: WorkRecord): RunnableClient | null | undefined {
  const { reviewer } = options.team ?? {};
  if (reviewer !== 'same') return reviewer;
  const author = options.clients.find((client) => client?.name === conversation?.client);
  return author ? { ...author, model: conversation?.model } : options.clients[0];
}

const nameOf = (run: RunState, client: RunnableClient | null): string =>
  client ? agentText(client) : path.basename(run.options.words[0] ?? '');

/** False if the review has to wait. A team has as many places for reviewers as for workers. */
async function awaitTurn(run: RunState, job: Job, client: RunnableClient | null): Promise<boolean> {
  const reviewing = (): number => [...run.jobs].filter(({ row }) => row.phase === 'reviewing').length;
  while (reviewing() >= (run.options.team?.jobs ?? 1)) await sleep(PLACE_POLL_MS, undefined, { signal: job.signal });
  if (run.budget.isSpent || run.breakerOf(client).pause) return false;
  job.row.phase = 'reviewing';
  return true;
}

/** Undefined if there can be no review just now, for a spent budget or a paused client. A later one is then still due. */
async function review(
  run: RunState,
  job: Job,
  work: HeldWork,
  task: Task,
  client: RunnableClient | null,
): Promise<Verdict | undefined> {
  const { row } = job;
  const by = nameOf(run, client);
  const left = run.budget.leftFor(task);
  // The author's try is not among the task's runs yet.
  const budgetUsd = left === undefined ? undefined : Number((left - (row.usage.costUsd ?? 0)).toFixed(6));
  if (budgetUsd !== undefined && budgetUsd <= 0) return noVerdict(by, "The task's budget is used up.");
  if (!(await awaitTurn(run, job, client))) return undefined;

  const dossier = await dossierOf(work, task);
  const { prompt, files } = reviewPrompt(dossier);
  const conditionIds = judgedConditions(task).map(({ id }) => id);
  const { uid, checkout, subfolder } = work.record;
  const [at, startedAt] = [formatTime(), Date.now()];
  const agent: LiveAgent = {
    row,
    client,
    signal: job.signal,
    lastOutput: '',
    onComment: undefined,
    answerPermission: undefined,
    agentSeconds: undefined,
  };
  Object.assign(row, { client: client?.name ?? null, model: client?.model ?? null });
  work.log('runner', 'message', `The review by ${by} starts.`);
  const answer = await askAgent({
    ...{ run, agent, prompt, budgetUsd },
    role: 'review',
    source: { uid, checkout, subfolder, commit: dossier.commit, base: work.submitted.submission.base, files },
    // The words after `--` are meant for the authors' client.
    words: run.options.team?.reviewer === 'same' ? run.options.words : [],
    resultSchema: OPINION_SCHEMA,
    read: (result, top) => readOpinion(result, conditionIds, top),
    holds: work.worktree.holds,
    log: (source, kind, text) => work.log(source, kind, text),
  });
  row.phase = 'checking';
  const verdict = answer.value ? verdictOf(by, answer.value) : noVerdict(by, answer.fault ?? '');
  job.reviewRun = {
    ...{ at, by: `${row.name}-reviewer`, role: 'review', client: row.client, model: row.model },
    outcome: job.signal.aborted ? 'interrupted' : answer.outage ? 'limited' : verdict.result,
    seconds: Math.round((Date.now() - startedAt) / 1000),
    ...answer.usage,
  };
  job.signal.throwIfAborted();
  if (!answer.outage) return verdict;
  run.breakerOf(client).noteOutage(answer.outage, printedText(agent.lastOutput).trim());
  return undefined;
}

/** With a reviewer, work is checked and then reviewed, and joins the line only after a pass. */
export async function checkReviewAndLand(
  run: RunState,
  job: Job,
  work: HeldWork,
  task: Task,
  request: LandingRequest,
): Promise<Landing> {
  const client = reviewerFor(run, work.record);
  if (client === undefined || !isUnjudged(work.record.state, task)) return checkAndLand(work, task, request);
  work.apply({ kind: 'verdict-due' });
  const checked = await checkAndLand(work, task, request);
  if (checked.outcome !== 'submitted') return checked;
  const verdict = await review(run, job, work, task, client).catch((error: unknown) => {
    if (!isBoardError(error) || error.code !== 'git_failed' || job.signal.aborted) throw error;
    work.log('runner', 'message', error.message);
    return noVerdict(nameOf(run, client), 'Git could not make a copy of the work. `agboard logs` says why.');
  });
  const latest = await run.patiently(() => work.readTask());
  // A review takes time, in which the person may have sent the work back.
  if (latest?.submittedAt !== task.submittedAt) return { outcome: 'withdrawn' };
  if (!verdict) return checked;
  await run.patiently(() => keepVerdict(work, verdict));
  if (verdict.result === 'fail' && hasReviewRounds(latest))
    return { outcome: 'back', setback: await setbackFor(work, verdict) };
  return mayLand(work.record.state, latest, request.mode) ? checkAndLand(work, latest, request) : checked;
}
