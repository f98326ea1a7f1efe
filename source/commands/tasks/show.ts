import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { taskPath } from '../../model/reports/progress.ts';

export const command: Command = {
  args: 'ID',
  summary: 'Show the whole of a task',
  examples: ['agboard show 1'],
  output: '{task, taskPath}',
  schema: ({ z, task, text }) => z.object({ task, taskPath: text }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const id = call.taskId;
  const root = await call.root();
  const { attachmentsOf, showTask } = await import('../../operations/reading/show.ts');
  const json = { task: await showTask(root, id, await call.actor()), taskPath: taskPath(root, id) };
  return { json, text: async () => (await import('../display/task-page.ts')).taskPage(json, attachmentsOf(root, id)) };
}
