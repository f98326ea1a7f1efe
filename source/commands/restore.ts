import { restoreTasks } from '../operations/tasks.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { tasksReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return tasksReply(await restoreTasks(await call.session(), call.taskIds()));
}
