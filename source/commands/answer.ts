import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { answerView } from '../model/views.ts';
import { answerQuestion } from '../operations/tasks/decisions.ts';
import { answeredText } from './text/task-page.ts';

export async function run(call: Call): Promise<Reply> {
  const input = { choiceId: call.args[1], text: await call.longText('text'), requestId: call.value('request') };
  const { task } = await answerQuestion(await call.session(), call.taskId, input);
  const [answer] = task.requestAnswers.slice(-1).map(answerView);
  return { json: { task, answer }, text: () => answeredText(task, answer) };
}
