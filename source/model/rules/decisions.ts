import { createHash, randomBytes } from 'node:crypto';
import { BoardError } from '../errors.ts';
import type { AnswerInput } from '../requests/inputs.ts';
import type { Answer, Question, Task } from '../task.ts';
import { type Context, record } from './context.ts';
import { guardNote } from './guards.ts';
import { guardState } from './states.ts';

/** Also the ID of a question that was typed into the file without one. */
export function fingerprint({ question, choices, recommendedChoiceId }: Question): string {
  const parts = [question, choices.map(({ id, label }) => [id, label]), recommendedChoiceId];
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 12);
}

/** The ID ends in the question's fingerprint, so that a repeat of it is recognised once only its answer is stored. */
function newRequestId(question: Question): string {
  return randomBytes(10).toString('hex') + fingerprint(question);
}

/** The ID under which this very question is open, or was answered as the last thing that happened. */
export function repeatedRequestId(task: Task, question: Question): string | undefined {
  const print = fingerprint(question);
  if (task.pendingRequest)
    return fingerprint(task.pendingRequest) === print ? (task.pendingRequestId ?? undefined) : undefined;
  // Finishing may follow from the answer, as part of the same change.
  const last = task.history.findLast(({ kind }) => kind !== 'finish' && kind !== 'submit');
  const requestId = task.requestAnswers.at(-1)?.requestId;
  return last?.kind === 'answer' && requestId?.endsWith(print) ? requestId : undefined;
}

export function ask(task: Task, context: Context, question: Question, reason?: string): Task {
  if (repeatedRequestId(task, question)) return task;
  guardState(task, context, 'pending');
  const asked: Task = {
    ...task,
    agentStatus: 'pending',
    pendingRequestId: newRequestId(question),
    pendingRequest: { ...question, askedAt: context.now },
  };
  // The history entry repeats the question, so that its words are kept if it is withdrawn.
  return record(asked, context, 'ask', reason ?? question.question);
}

function requestChanged(message: string, id: number): BoardError {
  return new BoardError('request_changed', message, `Read the task again: \`agboard show ${id}\`.`);
}

export function answer(task: Task, context: Context, { choiceId, text, requestId }: AnswerInput): Task {
  guardNote(task, context);
  if (task.agentStatus !== 'pending') throw requestChanged(`Task ${task.id} has no open question.`, task.id);
  if (requestId !== undefined && requestId !== task.pendingRequestId) {
    throw requestChanged(`The question on task ${task.id} was replaced.`, task.id);
  }
  const choices = task.pendingRequest?.choices ?? [];
  const choice = choices.find(({ id }) => id === choiceId);
  const options = `The choices are: ${choices.map(({ id }) => id).join(', ') || 'none'}.`;
  if (choiceId !== undefined && !choice) {
    throw new BoardError('request_choice_unknown', `The question has no choice "${choiceId}".`, options);
  }
  if (!choice && text === undefined) {
    throw new BoardError('invalid_argument', 'An answer needs a choice, a text or both.', options);
  }
  const given: Answer = {
    requestId: task.pendingRequestId,
    question: task.pendingRequest?.question ?? '',
    ...(task.pendingRequest?.topic && { topic: task.pendingRequest.topic }),
    askedAt: task.pendingRequest?.askedAt ?? null,
    actor: 'human',
    choiceId: choice?.id ?? null,
    choiceLabel: choice?.label ?? null,
    text: text ?? null,
    at: context.now,
  };
  const answered: Task = {
    ...task,
    agentStatus: 'idle',
    pendingRequestId: null,
    pendingRequest: null,
    requestAnswers: [...task.requestAnswers, given],
  };
  return record(answered, context, 'answer', `Answered: ${describeAnswer(given)}`);
}

export function describeAnswer({ choiceLabel, text }: Pick<Answer, 'choiceLabel' | 'text'>): string {
  return [choiceLabel, text].filter((part) => part !== null).join(' — ');
}

/** The answer to that request, or undefined while it is open. Throws if it was withdrawn or replaced. */
export function answerTo(task: Task, requestId: string | null): Answer | undefined {
  if (task.agentStatus === 'pending' && task.pendingRequestId === requestId) return undefined;
  const given = task.requestAnswers.findLast((each) => each.requestId === requestId);
  if (given) return given;
  throw requestChanged(`The question on task ${task.id} was withdrawn or replaced.`, task.id);
}

/** The ID of the open question, or of the last one if that was answered. Throws otherwise. */
export function latestRequestId(task: Task): string | null {
  if (task.agentStatus === 'pending') return task.pendingRequestId;
  if (task.history.findLast(({ kind }) => kind === 'ask' || kind === 'answer')?.kind === 'ask') {
    throw requestChanged(`The latest question on task ${task.id} was withdrawn.`, task.id);
  }
  const last = task.requestAnswers.at(-1);
  if (!last) throw requestChanged(`Nothing was asked on task ${task.id}.`, task.id);
  return last.requestId;
}
