import { type Call, readValue, usageError } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { parseTime } from '../model/time.ts';
import { archiveDoneBefore, archiveTasks } from '../operations/tasks/archive.ts';
import { tasksReply } from './text/status.ts';

export async function run(call: Call): Promise<Reply> {
  const date = call.value('done-before');
  if ((date === undefined) === (call.args.length === 0)) {
    throw usageError('Give either task IDs or --done-before.', 'For example: agboard archive 3 4');
  }
  const session = await call.session();
  if (date === undefined) return tasksReply(await archiveTasks(session, call.taskIds()));
  return tasksReply(await archiveDoneBefore(session, readValue(date, parseTime, 'date', 'the form 2026-01-31')));
}
