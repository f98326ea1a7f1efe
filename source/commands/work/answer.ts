import { type Call, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { answerView } from '../../model/views.ts';
import { tasksReply } from '../display/status.ts';
import { answeredText } from '../display/task-page.ts';

const FLAGS = {
  text: { value: 'TEXT', isLongText: true, help: 'An answer or a note in words' },
  request: { value: 'REQUEST', help: 'Refuse unless this request ID is the open one' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID [CHOICE]',
  summary: "Record the person's answer to a task's question",
  details:
    "An answer is a choice's ID, a text, or both. ID may be several, as in 1,3-5: then all get this answer or none.",
  flags: FLAGS,
  examples: ['agboard answer 1 keep --text "Only the paid ones"'],
  output: '{task, answer}, or {tasks} for several IDs',
  schema: ({ z, decision, task }) => z.union([decision, z.object({ tasks: z.array(task) })]),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const input = { choiceId: call.args[1], text: await call.longText('text'), requestId: call.flags.request };
  const { answerQuestion, answerQuestions } = await import('../../operations/tasks/decisions.ts');
  const ids = call.severalTaskIds;
  if (ids && call.has('request')) throw usageError("--request names one task's question.", 'Give one ID with it.');
  if (ids) return tasksReply(await answerQuestions(await call.session(), ids, input));
  const { task } = await answerQuestion(await call.session(), call.taskId, input);
  const [answer] = task.requestAnswers.slice(-1).map(answerView);
  return { json: { task, answer }, text: () => answeredText(task, answer) };
}
