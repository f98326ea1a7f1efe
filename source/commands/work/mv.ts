import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { laneOf } from '../../cli/values.ts';
import { taskReply, tasksReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

const FLAGS = { reason: REASON } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID todo|doing|done',
  summary: 'Move a task to another lane',
  details:
    'This ends its claim and withdraws its open question. Moving a submitted task to Done approves it. ID may be several, as in 1,3-5: then all are changed or none.',
  flags: FLAGS,
  examples: ['agboard mv 1 doing --reason "Starting with the API"'],
  output: '{task}, or {tasks} for several IDs',
  schema: ({ z, task }) => z.union([z.object({ task }), z.object({ tasks: z.array(task) })]),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const [ids, lane, reason] = [call.severalTaskIds, laneOf(call.arg(1)), await call.longText('reason')];
  if (ids) {
    const { moveTasks } = await import('../../operations/tasks/bulk.ts');
    return tasksReply(await moveTasks(await call.session(), new Map(ids.map((id) => [id, lane])), reason));
  }
  const { moveTask } = await import('../../operations/tasks/lanes.ts');
  return taskReply(await moveTask(await call.session(), call.taskId, lane, reason));
}
