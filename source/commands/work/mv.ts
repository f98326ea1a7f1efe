import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { laneOf } from '../../cli/values.ts';
import { taskReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

export const command: Command = {
  args: 'ID todo|doing|done',
  summary: 'Move a task to another lane',
  details: 'This ends its claim and withdraws its open question. Moving a submitted task to Done approves it.',
  flags: { reason: REASON },
  examples: ['agboard mv 1 doing --reason "Starting with the API"'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const { moveTask } = await import('../../operations/tasks/lanes.ts');
  return taskReply(
    await moveTask(await call.session(), call.taskId, laneOf(call.arg(1)), await call.longText('reason')),
  );
}
