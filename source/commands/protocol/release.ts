import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { taskReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

const FLAGS = { reason: REASON } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: 'End a claim, so that any agent can take the task',
  flags: FLAGS,
  examples: ['agboard release 1 --as builder'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const { releaseTask } = await import('../../operations/claims/claims.ts');
  return taskReply(await releaseTask(await call.session(), call.taskId, await call.longText('reason')));
}
