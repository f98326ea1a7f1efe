import { type Call, stateOf, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { messageOf } from '../../model/errors.ts';
import { taskReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

const FLAGS = {
  reason: REASON,
  'request-json': {
    value: 'JSON',
    isLongText: true,
    help: 'The question: {question, choices, recommendedChoiceId?, wait?}',
  },
  'no-wait': { help: 'Ask, and return at once' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID idle|running|pending',
  summary: "Set an agent's state, or ask the person a question",
  details: 'With pending, it asks the question and waits for the answer. Repeating the same question resumes the wait.',
  flags: FLAGS,
  examples: [
    'agboard state 1 running',
    `agboard state 1 pending --no-wait --request-json '{"question":"Keep old orders?",\n    "choices":[{"id":"keep","label":"Keep"},{"id":"drop","label":"Drop"}]}'`,
  ],
  output: '{task}, or {task, answer} after a wait. A question always gives JSON',
  schema: ({ z, task, decision }) => z.union([decision, z.object({ task })]),
  run,
};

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

async function ask(call: Call<typeof FLAGS>, request: string, reason: string | undefined): Promise<Reply> {
  const { askQuestion, readRequest } = await import('../../operations/tasks/decisions.ts');
  const { question, timeoutSeconds } = readRequest(parseJson(request));
  if (call.flags['no-wait'] && timeoutSeconds !== undefined) {
    throw usageError("--no-wait and timeoutSeconds don't go together.", 'Keep one of them.');
  }
  const session = await call.session();
  const { task, requestId } = await askQuestion(session, call.taskId, question, reason);
  if (call.flags['no-wait']) return { json: { task } };
  const { waitForAnswer } = await import('../../operations/waits/waits.ts');
  return { json: await waitForAnswer(session.root, task.id, { requestId, timeoutSeconds }) };
}

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const state = stateOf(call.arg(1));
  const reason = await call.longText('reason');
  const request = await call.longText('request-json');
  const { refusePendingWithoutQuestion } = await import('../../operations/tasks/decisions.ts');
  if (state === 'pending') {
    return request === undefined
      ? refusePendingWithoutQuestion(await call.session(), call.taskId)
      : ask(call, request, reason);
  }
  if (request !== undefined || call.flags['no-wait']) {
    throw usageError('--request-json and --no-wait are for questions.', 'Use the state pending with them.');
  }
  const { setTaskState } = await import('../../operations/tasks/lanes.ts');
  return taskReply(await setTaskState(await call.session(), call.taskId, state, reason));
}
