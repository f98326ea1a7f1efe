import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { taskPath } from '../model/progress.ts';
import { attachmentsOf, showTask } from '../operations/reading/show.ts';

export async function run(call: Call): Promise<Reply> {
  const id = call.taskId;
  const root = await call.root();
  const json = { task: await showTask(root, id), taskPath: taskPath(root, id) };
  return { json, text: async () => (await import('./text/task-page.ts')).taskPage(json, attachmentsOf(root, id)) };
}
