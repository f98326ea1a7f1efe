import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { restoreTasks } from '../operations/tasks/archive.ts';
import { tasksReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return tasksReply(await restoreTasks(await call.session(), call.taskIds()));
}
