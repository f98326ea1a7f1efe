import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { releaseTask } from '../operations/claims/claims.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return taskReply(await releaseTask(await call.session(), call.taskId, await call.longText('reason')));
}
