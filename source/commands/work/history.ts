import { type Call, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { taskReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

export const command: Command = {
  args: 'ID',
  summary: 'Add a progress note or a comment',
  flags: { reason: { ...REASON, help: 'The note; required' } },
  examples: ['agboard history add 1 --reason "The parser works; tests are next"'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const note = await call.longText('reason');
  if (note === undefined) throw usageError('The note is missing.', 'Give it as --reason TEXT.');
  const { addNote } = await import('../../operations/tasks/content.ts');
  return taskReply(await addNote(await call.session(), call.taskId, note));
}
