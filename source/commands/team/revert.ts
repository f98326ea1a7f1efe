import type { Command } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { taskLine } from '../display/status.ts';
import { REASON } from '../shared-flags.ts';
import { shownProgress } from './progress.ts';

const FLAGS = { reason: { ...REASON, help: "Why, for the commit and the task's history" } } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID…',
  summary: 'Undo a landing with a checked commit (people only)',
  details:
    'The task goes back to Todo as a draft, with its ticks cleared, and can be done again. Landed tasks that depend on it must be named too, and one commit undoes them all. After a conflict or a failed check, nothing has changed.',
  flags: FLAGS,
  examples: ['agboard revert 1 --reason "It slows the checkout page"'],
  output: '{tasks}',
  schema: ({ z, task }) => z.object({ tasks: z.array(task) }),
  async run(call) {
    const { revertTasks } = await import('../../operations/landing/revert.ts');
    const request = {
      ...shownProgress(call),
      reason: call.flags.reason,
      folder: call.cwd,
      mayPrompt: process.stdin.isTTY,
    };
    const tasks = await revertTasks(await call.session(), [...new Set(call.taskIds)], request);
    return { json: { tasks }, text: () => tasks.map((task) => taskLine(task)).join('\n') };
  },
};
