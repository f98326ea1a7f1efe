import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { namedTasksReply, optionalIds } from './drafts.ts';

export const command: Command = {
  args: 'ID…',
  summary: 'Bring archived tasks back',
  details: 'Tasks that became drafts when these were archived are released.',
  examples: ['agboard restore 1'],
  output: '{tasks}, with released and drafted, the IDs of any tasks that stopped being drafts or came back as drafts',
  schema: (kit) =>
    kit.z.object({ tasks: kit.z.array(kit.task), released: optionalIds(kit), drafted: optionalIds(kit) }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const { restoreTasks } = await import('../../operations/tasks/archive.ts');
  return namedTasksReply(await restoreTasks(await call.session(), call.taskIds), call.taskIds);
}
