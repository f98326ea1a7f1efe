import { BoardError } from '../../model/errors.ts';
import { type AnswerInput, answerInput, optionalReason, requestInput, validate } from '../../model/requests/inputs.ts';
import type { Rule } from '../../model/rules/context.ts';
import { answer, ask, repeatedRequestId } from '../../model/rules/decisions.ts';
import { guardState } from '../../model/rules/states.ts';
import { followChoice } from '../../model/rules/tries.ts';
import type { Question } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { applyToAll, changeTask, type TaskChange, write } from '../change.ts';
import type { Session } from '../session.ts';

export function readRequest(request: unknown): { question: Question; timeoutSeconds: number | undefined } {
  const { question, choices, recommendedChoiceId, wait } = validate(requestInput, request, 'request');
  return {
    question: { question, choices, ...(typeof recommendedChoiceId === 'string' && { recommendedChoiceId }) },
    timeoutSeconds: wait?.timeoutSeconds ?? undefined,
  };
}

/** `requestId` is what to wait for. For a repeated question it is the one already open, or already answered. */
export async function askQuestion(
  session: Session,
  id: number,
  question: Question,
  reason?: string,
): Promise<TaskChange & { requestId: string | null }> {
  const why = optionalReason(reason);
  let requestId: string | null = null;
  const change = await changeTask(session, id, (task, context) => {
    const asked = ask(task, context, question, why);
    requestId = repeatedRequestId(asked, question) ?? null;
    return asked;
  });
  return { ...change, requestId };
}

/** Names the task's own obstacle first, if it has one, since a question would not get past that either. */
export function refusePendingWithoutQuestion(session: Session, id: number): never {
  guardState(loadTask(session.root, id).value, { actor: session.actor, now: formatTime() }, 'pending');
  throw new BoardError(
    'invalid_argument',
    'A Pending task needs a question.',
    `Add --request-json '{"question":"…","choices":[{"id":"a","label":"…"},{"id":"b","label":"…"}]}'.`,
  );
}

function answering(request: AnswerInput): Rule {
  const input = validate(answerInput, request, 'answer');
  return (task, context) => followChoice(answer(task, context, input), context);
}

export async function answerQuestion(session: Session, id: number, request: AnswerInput): Promise<TaskChange> {
  return changeTask(session, id, answering(request));
}

/** The same answer to each task's question: to all of them or none. */
export async function answerQuestions(session: Session, ids: number[], request: AnswerInput): Promise<TaskChange[]> {
  const rule = answering(request);
  return write(session, (transaction, context) => applyToAll(transaction, context, ids, rule));
}
