// A try is one start of an agent on a task. Failed ones are counted in the history, so that all runners agree.
import { isOpen } from '../summary.ts';
import type { Choice, Task } from '../task.ts';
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
};

export type TryOutcome = 'done' | 'submitted' | 'pending' | 'answered' | 'withdrawn' | 'failed' | 'asked';

const FAILED_TRY = 'failed-try';
const TRIES_BEFORE_ASKING = 2;

const TOPIC = 'failed-tries';
const QUESTION = 'Agents have failed at this task twice. What should happen to it?';
const CHOICES: Choice[] = [
  { id: 'retry', label: 'Try again, with my note if I add one' },
  { id: 'human', label: 'Give the task to me' },
  { id: 'draft', label: 'Set it aside as a draft' },
];

function failedTries({ history }: Task): number {
  const fresh = history.findLastIndex(({ kind }) => ['answer', 'finish', 'submit'].includes(kind ?? ''));
  return history.slice(fresh + 1).filter(({ kind }) => kind === FAILED_TRY).length;
}

function outcomeOf(task: Task, { historyLength, isCleanExit }: Try): TryOutcome {
  if (task.taskStatus === 'done') return 'done';
  if (task.submittedAt) return 'submitted';
  if (task.agentStatus === 'pending') return 'pending';
  if (!isOpen(task) || task.isDraft || task.assignee === 'human') return 'withdrawn';
  // A quick person replies before the agent has exited.
  const hasReply = task.history.slice(historyLength).some(({ kind }) => kind === 'answer' || kind === 'send-back');
  return hasReply && isCleanExit && task.agentStatus === 'idle' ? 'answered' : 'failed';
}

export function endTry(task: Task, context: Context, attempt: Try): { task: Task; outcome: TryOutcome } {
  const outcome = outcomeOf(task, attempt);
  if (outcome !== 'failed') return { task, outcome };
  const noted = record(task, context, FAILED_TRY, `The agent ${attempt.ending}, and left the task unfinished.`);
  if (task.claimedBy !== null && task.claimedBy !== context.actor?.name) return { task: noted, outcome };
  const freed: Task = { ...noted, agentStatus: 'idle', claimedBy: null };
  if (failedTries(freed) < TRIES_BEFORE_ASKING) return { task: freed, outcome };
  const question = `${QUESTION} The last agent ${attempt.ending}.`;
  return { task: ask(freed, context, { question, choices: CHOICES, topic: TOPIC }), outcome: 'asked' };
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
