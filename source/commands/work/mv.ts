import { type Call, laneOf } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { withApproval } from '../../clients/actor.ts';
import { changeLine, taskReply, tasksReply } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';

const FLAGS = { reason: REASON } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID todo|doing|done',
  summary: 'Move a task to another lane',
  details:
    'This ends its claim and withdraws its open question. Moving a submitted task to Done approves it, and for a planning task releases its drafts. ID may be several, as in 1,3-5: then all are changed or none.',
  flags: FLAGS,
  examples: ['agboard mv 1 doing --reason "Starting with the API"'],
  output: '{task}, or {tasks} for several IDs',
  schema: ({ z, task }) => z.union([z.object({ task }), z.object({ tasks: z.array(task) })]),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const [ids, lane, reason] = [call.severalTaskIds, laneOf(call.arg(1)), await call.longText('reason')];
  const session = withApproval(await call.session());
  const { moveTask, moveTasks } = await import('../../operations/tasks/lanes.ts');
  if (ids) return tasksReply(await moveTasks(session, new Map(ids.map((id) => [id, lane])), reason));
  const change = await moveTask(session, call.taskId, lane, reason);
  if (!change.released) return taskReply(change);
  const { approvalText } = await import('../display/proposal.ts');
  return { ...taskReply(change), text: () => `${changeLine(change)}\n${approvalText(change)}` };
}
