import { releaseTask } from '../operations/claims.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  return taskReply(await releaseTask(await call.session(), call.taskId, await call.longText('reason')));
}
