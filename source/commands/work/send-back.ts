import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { taskReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

export const command: Command = {
  args: 'ID',
  summary: 'Return a submitted or Done task for more work',
  details: 'For people only. The reason becomes a new, unmet condition.',
  flags: { reason: { ...REASON, help: 'What is still wanted' } },
  examples: ['agboard send-back 1 --reason "Cover lowercase codes too"'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const { sendBackTask } = await import('../../operations/tasks/lanes.ts');
  return taskReply(await sendBackTask(await call.session(), call.taskId, await call.longText('reason')));
}
