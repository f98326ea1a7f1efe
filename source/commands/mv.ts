import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { laneOf } from '../cli/values.ts';
import { moveTask } from '../operations/tasks/lanes.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return taskReply(
    await moveTask(await call.session(), call.taskId, laneOf(call.arg(1)), await call.longText('reason')),
  );
}
