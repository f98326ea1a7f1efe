import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';

export const command: Command = {
  args: 'ID',
  summary: 'Delete a task and its attachments (people only)',
  details: 'Its ID is never given out again.',
  flags: { yes: { help: 'Do not ask first' } },
  examples: ['agboard rm 1 --yes'],
  output: '{removed}, the ID',
  schema: ({ z, taskId }) => z.object({ removed: taskId }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const id = call.taskId;
  const { confirm } = await import('../../cli/confirm.ts');
  const ask = (title: string): Promise<void> => confirm(`Delete task ${id} (${title}) for good?`);
  const { removeTask } = await import('../../operations/tasks/archive.ts');
  await removeTask(await call.session(), id, call.has('yes') ? undefined : ask);
  return { json: { removed: id }, text: () => `Removed task ${id}.` };
}
