import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { sendBackTask } from '../operations/tasks/lanes.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return taskReply(await sendBackTask(await call.session(), call.taskId, await call.longText('reason')));
}
