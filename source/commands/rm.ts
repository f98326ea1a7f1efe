import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { confirm } from '../cli/confirm.ts';
import { removeTask } from '../operations/tasks/archive.ts';

export async function run(call: Call): Promise<Reply> {
  const id = call.taskId;
  const ask = (title: string): Promise<void> => confirm(`Delete task ${id} (${title}) for good?`);
  await removeTask(await call.session(), id, call.has('yes') ? undefined : ask);
  return { json: { removed: id }, text: () => `Removed task ${id}.` };
}
