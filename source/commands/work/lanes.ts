import { laneOf } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import { withApproval } from '../../clients/actor.ts';
import { changeLine, taskReply, tasksReply } from '../display/status.ts';
import { REASON, YES_IF_BUILT_ON } from '../shared-flags.ts';

export const mv = defineCommand({
  args: 'ID todo|doing|done',
  summary: 'Move a task to another lane',
  details:
    'This ends its claim and withdraws its open question. Moving a submitted task to Done approves it, and for a planning task releases its drafts. ID may be several, as in 1,3-5: then all are changed or none.',
  flags: { reason: REASON },
  examples: ['agboard mv 1 doing --reason "Starting with the API"'],
  output: '{task}, or {tasks} for several IDs',
  schema: ({ z, task }) => z.union([z.object({ task }), z.object({ tasks: z.array(task) })]),
  async run(call) {
    const [ids, lane, reason] = [call.severalTaskIds, laneOf(call.arg(1)), await call.longText('reason')];
    const session = withApproval(await call.session());
    const { moveTask, moveTasks } = await import('../../operations/tasks/lanes.ts');
    if (ids) return tasksReply(await moveTasks(session, new Map(ids.map((id) => [id, lane])), reason));
    const change = await moveTask(session, call.taskId, lane, reason);
    if (!change.released) return taskReply(change);
    const { approvalText } = await import('../display/proposal.ts');
    return { ...taskReply(change), text: () => `${changeLine(change)}\n${approvalText(change)}` };
  },
});

export const sendBack = defineCommand({
  args: 'ID',
  summary: 'Return a submitted or Done task for more work',
  details:
    'For people only. The reason becomes a new, unmet condition. The agent gets each comment with its file, line and quoted code.',
  flags: {
    reason: { ...REASON, help: 'What is still wanted' },
    comment: {
      value: 'PATH:LINE:TEXT',
      isRepeatable: true,
      help: 'A comment on a line of the work, or on a range such as 12-15',
    },
    yes: YES_IF_BUILT_ON,
  },
  examples: [
    'agboard send-back 1 --reason "Cover lowercase codes too"',
    'agboard send-back 1 --comment "source/coupons.ts:12:Compare in UTC"',
  ],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  async run(call) {
    const { sendBackTask } = await import('../../operations/review/send-back.ts');
    const { parseComment } = await import('../../model/team/review.ts');
    const typed = call.flags.comment.map(parseComment);
    const { askAboutBuiltOn } = await import('../team/built-on.ts');
    const [session, reason] = [await call.session(), await call.longText('reason')];
    const above = await askAboutBuiltOn(session.root, call.taskId, 'send-back', call.flags.yes);
    const change = await sendBackTask(session, call.taskId, { reason, typed });
    if (above) call.hint(above);
    return taskReply(change);
  },
});
