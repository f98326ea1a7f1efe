import { moveTask } from '../operations/tasks.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { laneOf } from './shell/values.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return taskReply(
    await moveTask(await call.session(), call.taskId, laneOf(call.arg(1)), await call.longText('reason')),
  );
}
