import { type Call, readValue, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import { parseTime } from '../../model/time.ts';
import { tasksReply } from '../display/status.ts';

export const command: Command = {
  args: '[ID…]',
  summary: 'Put tasks away, keeping their files',
  flags: { 'done-before': { value: 'DATE', help: 'Archive all that were finished before that day or time (UTC)' } },
  examples: ['agboard archive 1', 'agboard archive --done-before 2026-01-01'],
  output: '{tasks}',
  schema: ({ z, task }) => z.object({ tasks: z.array(task) }),
  run,
};

async function run(call: Call): Promise<Reply> {
  const date = call.value('done-before');
  if ((date === undefined) === (call.args.length === 0)) {
    throw usageError('Give either task IDs or --done-before.', 'For example: agboard archive 3 4');
  }
  const session = await call.session();
  const { archiveDoneBefore, archiveTasks } = await import('../../operations/tasks/archive.ts');
  if (date === undefined) return tasksReply(await archiveTasks(session, call.taskIds()));
  return tasksReply(await archiveDoneBefore(session, readValue(date, parseTime, 'date', 'the form 2026-01-31')));
}
