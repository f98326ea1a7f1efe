import { type Call, stateOf, usageError } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { messageOf } from '../../model/errors.ts';
import { answerView } from '../../model/views.ts';
import { taskReply, tasksReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

const STATE_FLAGS = {
  reason: REASON,
  'request-json': {
    value: 'JSON',
    isLongText: true,
    help: 'The question: {question, choices, recommendedChoiceId?, wait?}',
  },
  'no-wait': { help: 'Ask, and return at once' },
} satisfies Flags;

export const state = defineCommand({
  args: 'ID idle|running|pending',
  summary: "Set an agent's state, or ask the person a question",
  details: 'With pending, it asks the question and waits for the answer. Repeating the same question resumes the wait.',
  flags: STATE_FLAGS,
  examples: [
    'agboard state 1 running',
    `agboard state 1 pending --no-wait --request-json '{"question":"Keep old orders?",\n    "choices":[{"id":"keep","label":"Keep"},{"id":"drop","label":"Drop"}]}'`,
  ],
  output: '{task}, or {task, answer} after a wait. A question always gives JSON',
  schema: ({ z, task, decision }) => z.union([decision, z.object({ task })]),
  async run(call) {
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
  },
});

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

async function ask(call: Call<typeof STATE_FLAGS>, request: string, reason: string | undefined): Promise<Reply> {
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

export const answer = defineCommand({
  args: 'ID [CHOICE]',
  summary: "Record the person's answer to a task's question",
  details:
    "An answer is a choice's ID, a text, or both. ID may be several, as in 1,3-5: then all get this answer or none.",
  flags: {
    text: { value: 'TEXT', isLongText: true, help: 'An answer or a note in words' },
    request: { value: 'REQUEST', help: 'Refuse unless this request ID is the open one' },
  },
  examples: ['agboard answer 1 keep --text "Only the paid ones"'],
  output: '{task, answer}, or {tasks} for several IDs',
  schema: ({ z, decision, task }) => z.union([decision, z.object({ tasks: z.array(task) })]),
  async run(call) {
    const input = { choiceId: call.args[1], text: await call.longText('text'), requestId: call.flags.request };
    const { answerQuestion, answerQuestions } = await import('../../operations/tasks/decisions.ts');
    const ids = call.severalTaskIds;
    if (ids && call.has('request')) throw usageError("--request names one task's question.", 'Give one ID with it.');
    if (ids) return tasksReply(await answerQuestions(await call.session(), ids, input));
    const { task } = await answerQuestion(await call.session(), call.taskId, input);
    const [answer] = task.requestAnswers.slice(-1).map(answerView);
    const text = async (): Promise<string> => (await import('../display/task-page.ts')).answeredText(task, answer);
    return { json: { task, answer }, text };
  },
});
