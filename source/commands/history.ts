import { type Call, usageError } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { addNote } from '../operations/tasks/content.ts';
import { taskReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  const note = await call.longText('reason');
  if (note === undefined) throw usageError('The note is missing.', 'Give it as --reason TEXT.');
  return taskReply(await addNote(await call.session(), call.taskId, note));
}
