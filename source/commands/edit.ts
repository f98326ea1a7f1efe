import { type Call, usageError } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { assigneeOf, ifGiven } from '../cli/values.ts';
import { editTask } from '../operations/tasks/content.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  call.refuseTogether('epic', 'clear-epic');
  const edit = {
    title: call.value('title'),
    body: await call.longText('desc'),
    assignee: ifGiven(call.value('assignee'), assigneeOf),
    epicId: call.has('clear-epic') ? null : call.value('epic'),
    isDraft: call.toggle('draft'),
    review: call.toggle('review'),
    addLabels: call.values('label'),
    removeLabels: call.values('remove-label'),
    addDependsOn: call.taskIds('depends-on'),
    removeDependsOn: call.taskIds('remove-depends-on'),
  };
  if (
    Object.values(edit)
      .flat()
      .every((value) => value === undefined)
  ) {
    throw usageError('There is nothing to change.', 'Give a flag such as --title. `agboard edit --help` lists them.');
  }
  return taskReply(await editTask(await call.session(), call.taskId, edit));
}
