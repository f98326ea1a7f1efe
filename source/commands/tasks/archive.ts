import { type Call, readValue, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { parseTime } from '../../model/time.ts';
import { tasksReply } from '../display/status.ts';
import { namedTasksReply, optionalIds } from './drafts.ts';

const FLAGS = {
  'done-before': { value: 'DATE', help: 'Archive all that were finished before that day or time (UTC)' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: '[ID…]',
  summary: 'Put tasks away, keeping their files',
  details: 'Open tasks that wait for an unfinished one become drafts, until it is restored or a person releases them.',
  flags: FLAGS,
  examples: ['agboard archive 1', 'agboard archive --done-before 2026-01-01'],
  output: '{tasks}, with drafted, the IDs of any tasks that became drafts',
  schema: (kit) => kit.z.object({ tasks: kit.z.array(kit.task), drafted: optionalIds(kit) }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const date = call.flags['done-before'];
  if ((date === undefined) === (call.args.length === 0)) {
    throw usageError('Give either task IDs or --done-before.', 'For example: agboard archive 3 4');
  }
  const session = await call.session();
  const { archiveDoneBefore, archiveTasks } = await import('../../operations/tasks/archive.ts');
  if (date === undefined) return namedTasksReply(await archiveTasks(session, call.taskIds), call.taskIds);
  return tasksReply(await archiveDoneBefore(session, readValue(date, parseTime, 'date', 'the form 2026-01-31')));
}
