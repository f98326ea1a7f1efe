import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { parseComment } from '../../model/team/review.ts';
import { taskReply } from '../display/status.ts';
import { REASON, YES_IF_BUILT_ON } from '../shared-flags.ts';

const FLAGS = {
  reason: { ...REASON, help: 'What is still wanted' },
  comment: {
    value: 'PATH:LINE:TEXT',
    isRepeatable: true,
    help: 'A comment on a line of the work, or on a range such as 12-15',
  },
  yes: YES_IF_BUILT_ON,
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: 'Return a submitted or Done task for more work',
  details:
    'For people only. The reason becomes a new, unmet condition. The agent gets each comment with its file, line and quoted code.',
  flags: FLAGS,
  examples: [
    'agboard send-back 1 --reason "Cover lowercase codes too"',
    'agboard send-back 1 --comment "source/coupons.ts:12:Compare in UTC"',
  ],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  run,
};

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
  const { sendBackTask } = await import('../../operations/review/send-back.ts');
  const typed = call.flags.comment.map(parseComment);
  const { askAboutBuiltOn } = await import('../team/built-on.ts');
  const [session, reason] = [await call.session(), await call.longText('reason')];
  const above = await askAboutBuiltOn(session.root, call.taskId, 'send-back', call.flags.yes);
  const change = await sendBackTask(session, call.taskId, { reason, typed });
  if (above) call.hint(above);
  return taskReply(change);
}
