import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { assigneeOf, ifGiven } from '../cli/values.ts';
import { addTask } from '../operations/tasks/content.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  const task = {
    title: call.arg(0),
    body: await call.longText('desc'),
    assignee: ifGiven(call.value('assignee'), assigneeOf),
    epicId: call.value('epic'),
    isDraft: call.has('draft'),
    review: call.has('review'),
    acceptance: call.values('ac'),
    labels: call.values('label'),
    dependsOn: call.taskIds('depends-on'),
  };
  return taskReply(await addTask(await call.session(), task));
}
