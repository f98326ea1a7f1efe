// A try is one start of an agent on a task. Failed ones are counted in the history, so that all runners agree.

import { shorten } from '../../text/length.ts';
import { LIMITS } from '../limits.ts';
import { isOpen } from '../summary.ts';
import type { Choice, Task } from '../task.ts';
import { CONCERN } from '../work/concerns.ts';
import { FINDINGS } from '../work/verdict.ts';
import { release } from './claims.ts';
import { type Context, record } from './context.ts';
import { ask } from './decisions.ts';
import { atRest } from './lanes.ts';

export type Try = {
  /** The length of the task's history when the agent started. */
  historyLength: number;
  /** Completes "The agent …". */
  ending: string;
  isCleanExit: boolean;
  /** What `ending` is about, if not the agent. */
  subject?: string;
  /** Failed tries before the person is asked. */
  tries: number;
  /** The fault lies with the client and not with the task, so a failure doesn't count. */
  isExcused?: boolean;
  /** What a client's agent said last. */
  lastMessage?: string | undefined;
};

export type TryOutcome = 'done' | 'submitted' | 'pending' | 'answered' | 'withdrawn' | 'failed' | 'asked';

export const FAILED_TRY = 'failed-try';
export const CONFLICT = 'conflict';
export const FLAKY = 'flaky';

const LAST_WORDS_LENGTH = LIMITS.question / 4;
const TOPIC = 'failed-tries';
const CHOICES: Choice[] = [
  { id: 'retry', label: 'Try again, with my note if I add one' },
  { id: 'human', label: 'Give the task to me' },
  { id: 'draft', label: 'Set it aside as a draft' },
];

function countSince({ history }: Task, counted: string, fresh: string[]): number {
  const start = history.findLastIndex(({ kind }) => fresh.includes(kind ?? ''));
  return history.slice(start + 1).filter(({ kind }) => kind === counted).length;
}

const FRESH_STARTS = ['answer', 'finish', 'send-back', 'discard'];

/** Work on a branch is submitted before it is checked, so there a submission is no success yet. */
const failedTries = (task: Task): number =>
  countSince(task, FAILED_TRY, task.branch ? FRESH_STARTS : [...FRESH_STARTS, 'submit']);

export const conflictsInARow = (task: Task): number => countSince(task, CONFLICT, FRESH_STARTS);

export const concernsInARow = (task: Task): number => countSince(task, CONCERN, FRESH_STARTS);

/** A reviewer sends work back twice. After that the person decides, and only their own send-back gives it more rounds. */
export const hasReviewRounds = (task: Task): boolean =>
  countSince(task, FINDINGS, ['finish', 'send-back', 'discard']) < 2;

/** `followChoice` carries out the answer. */
export function askWhatNow(task: Task, context: Context, trouble: string, cause = ''): Task {
  const question = shorten(`${trouble} What should happen to it? ${cause}`.trim(), LIMITS.question);
  return ask(task, context, { question, choices: CHOICES, topic: TOPIC });
}

/** Keeps the end of a long message, since that is where an agent usually asks its question. */
function endOf(message: string): string {
  const letters = [...message];
  return letters.length > LAST_WORDS_LENGTH ? `…${letters.slice(-LAST_WORDS_LENGTH).join('')}` : message;
}

/** Frees the task for another try, or after the last one asks the person. */
export function countFailure(
  task: Task,
  context: Context,
  failure: { note: string; cause: string; tries: number; lastWords?: string },
): Task {
  const noted = record(task, context, FAILED_TRY, failure.note);
  if (task.claimedBy !== null && task.claimedBy !== context.actor?.name) return noted;
  const freed: Task = { ...noted, agentStatus: 'idle', claimedBy: null };
  const count = failedTries(freed);
  if (count < failure.tries || freed.isDraft) return freed;
  if (failure.lastWords) {
    const question = `The agent stopped with the task unfinished. To answer it, try again with a note. It said:\n\n${endOf(failure.lastWords)}`;
    return ask(freed, context, { question, choices: CHOICES, topic: TOPIC });
  }
  const times = ['once', 'twice'][count - 1] ?? `${count} times`;
  return askWhatNow(freed, context, `Agents have failed at this task ${times}.`, failure.cause);
}

export function outcomeOf(
  task: Task,
  { historyLength, isCleanExit }: Pick<Try, 'historyLength' | 'isCleanExit'>,
): TryOutcome {
  if (task.taskStatus === 'done') return 'done';
  if (task.submittedAt) return 'submitted';
  if (task.agentStatus === 'pending') return 'pending';
  if (!isOpen(task) || task.isDraft || task.assignee === 'human') return 'withdrawn';
  // The person may have answered or sent the task back before the agent exited. That is no failed try.
  const hasReply = task.history.slice(historyLength).some(({ kind }) => kind === 'answer' || kind === 'send-back');
  return hasReply && isCleanExit && task.agentStatus === 'idle' ? 'answered' : 'failed';
}

export function endTry(task: Task, context: Context, attempt: Try): { task: Task; outcome: TryOutcome } {
  const outcome = outcomeOf(task, attempt);
  if (outcome !== 'failed') return { task, outcome };
  const { subject = 'agent', ending, tries, isExcused } = attempt;
  if (isExcused) {
    return {
      task: releaseOwn(task, context, `The ${subject} ${ending}. That does not count against the task.`),
      outcome,
    };
  }
  const note = `The ${subject} ${ending}, and left the task unfinished.`;
  // An agent that stops of its own accord, though it was nudged, would do so again. Often it has asked something.
  const lastWords = attempt.isCleanExit && attempt.lastMessage?.trim();
  const failure = lastWords ? { cause: '', tries: 1, lastWords } : { cause: `The last ${subject} ${ending}.`, tries };
  const counted = countFailure(task, context, { note, ...failure });
  return { task: counted, outcome: counted.agentStatus === 'pending' ? 'asked' : outcome };
}

/** Earlier releases stored no topic. Their question is known by having been asked in one step with a failed try. */
function wasAskedOnFailure({ history }: Task): boolean {
  const asked = history.findLastIndex(({ kind }) => kind === 'ask');
  const [failure, question] = [history[asked - 1], history[asked]];
  return failure?.kind === FAILED_TRY && failure.at === question?.at && failure.by === question.by;
}

/** For a task that was just answered: carries out a choice to keep it from agents, whether or not a runner is up. */
export function followChoice(task: Task, context: Context): Task {
  const answer = task.requestAnswers.at(-1);
  if (!answer || (answer.topic ? answer.topic !== TOPIC : !wasAskedOnFailure(task))) return task;
  if (answer.choiceId === 'human') {
    return record({ ...atRest(task), assignee: 'human' }, context, 'edit', 'Given to the person, as they chose.');
  }
  if (answer.choiceId !== 'draft') return task;
  return record({ ...atRest(task), isDraft: true }, context, 'edit', 'Made a draft, as the person chose.');
}

/** Unlike `release`, leaves alone a task that has passed to somebody else. */
export function releaseOwn(task: Task, context: Context, reason: string): Task {
  return task.claimedBy === context.actor?.name ? release(task, context, reason) : task;
}

export const asksAboutFailure = ({ pendingRequest }: Pick<Task, 'pendingRequest'>): boolean =>
  pendingRequest?.topic === TOPIC;
