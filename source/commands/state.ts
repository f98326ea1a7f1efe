import { type Call, usageError } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { stateOf } from '../cli/values.ts';
import { messageOf } from '../model/errors.ts';
import { askQuestion, readRequest, refusePendingWithoutQuestion } from '../operations/tasks/decisions.ts';
import { setTaskState } from '../operations/tasks/lanes.ts';
import { taskReply } from './text/status.ts';

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw usageError(
      `The request is not JSON: ${messageOf(error)}.`,
      'Check its quotes, or pass it on stdin with `--request-json -`.',
    );
  }
}

async function ask(call: Call, request: string, reason: string | undefined): Promise<Reply> {
  const { question, timeoutSeconds } = readRequest(parseJson(request));
  if (call.has('no-wait') && timeoutSeconds !== undefined) {
    throw usageError("--no-wait and timeoutSeconds don't go together.", 'Keep one of them.');
  }
  const session = await call.session();
  const { task, requestId } = await askQuestion(session, call.taskId, question, reason);
  if (call.has('no-wait')) return { json: { task } };
  const { waitForAnswer } = await import('../operations/waits/waits.ts');
  return { json: await waitForAnswer(session.root, task.id, { requestId, timeoutSeconds }) };
}

export async function run(call: Call): Promise<Reply> {
  const state = stateOf(call.arg(1));
  const reason = await call.longText('reason');
  const request = await call.longText('request-json');
  if (state === 'pending') {
    return request === undefined
      ? refusePendingWithoutQuestion(await call.session(), call.taskId)
      : ask(call, request, reason);
  }
  if (request !== undefined || call.has('no-wait')) {
    throw usageError('--request-json and --no-wait are for questions.', 'Use the state pending with them.');
  }
  return taskReply(await setTaskState(await call.session(), call.taskId, state, reason));
}
