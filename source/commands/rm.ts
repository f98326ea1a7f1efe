import { removeTask } from '../operations/tasks.ts';
import type { Call } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { confirm } from './shell/confirm.ts';

export async function run(call: Call): Promise<Reply> {
  const id = call.taskId;
  const ask = (title: string): Promise<void> => confirm(`Delete task ${id} (${title}) for good?`);
  await removeTask(await call.session(), id, call.has('yes') ? undefined : ask);
  return { json: { removed: id }, text: () => `Removed task ${id}.` };
}
