import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { tasksReply } from '../display/status.ts';

export const command: Command = {
  args: 'ID…',
  summary: 'Bring archived tasks back',
  examples: ['agboard restore 1'],
  output: '{tasks}',
  schema: ({ z, task }) => z.object({ tasks: z.array(task) }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const { restoreTasks } = await import('../../operations/tasks/archive.ts');
  return tasksReply(await restoreTasks(await call.session(), call.taskIds()));
}
