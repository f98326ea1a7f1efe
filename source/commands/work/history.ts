import { type Call, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { taskReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

const FLAGS = { reason: { ...REASON, help: 'The note; required' } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: 'Add a progress note or a comment',
  flags: FLAGS,
  examples: ['agboard history add 1 --reason "The parser works; tests are next"'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const note = await call.longText('reason');
  if (note === undefined) throw usageError('The note is missing.', 'Give it as --reason TEXT.');
  const { addNote } = await import('../../operations/tasks/content.ts');
  return taskReply(await addNote(await call.session(), call.taskId, note));
}
