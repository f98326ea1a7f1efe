import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { answerView } from '../../model/views.ts';
import { answeredText } from '../display/task-page.ts';

export const command: Command = {
  args: 'ID [CHOICE]',
  summary: "Record the person's answer to a task's question",
  details: "An answer is a choice's ID, a text, or both.",
  flags: {
    text: { value: 'TEXT', isLongText: true, help: 'An answer or a note in words' },
    request: { value: 'REQUEST', help: 'Refuse unless this request ID is the open one' },
  },
  examples: ['agboard answer 1 keep --text "Only the paid ones"'],
  output: '{task, answer}',
  schema: ({ decision }) => decision,
  run,
};

async function run(call: Call): Promise<Reply> {
  const input = { choiceId: call.args[1], text: await call.longText('text'), requestId: call.value('request') };
  const { answerQuestion } = await import('../../operations/tasks/decisions.ts');
  const { task } = await answerQuestion(await call.session(), call.taskId, input);
  const [answer] = task.requestAnswers.slice(-1).map(answerView);
  return { json: { task, answer }, text: () => answeredText(task, answer) };
}
