import type { Command } from '../../cli/command.ts';
import { taskLine } from '../display/status.ts';

export const command: Command = {
  args: 'ID',
  summary: "Drop a task's work, and put it back in Todo (people only)",
  details: 'Its ticks are cleared, and its worktree and branch go. All its work is first saved under a ref.',
  examples: ['agboard discard 1'],
  output: '{task, keptRef}. task is null if only its worktree was left, and keptRef if the work is not on this machine',
  schema: ({ z, task, text }) => z.object({ task: z.nullable(task), keptRef: z.nullable(text) }),
  async run(call) {
    const { discardTask } = await import('../../operations/landing/decide.ts');
    const { task, keptRef } = await discardTask(await call.session(), call.taskId);
    const kept = keptRef
      ? `The work is kept. To get it back: git branch NAME ${keptRef}`
      : 'Its work is not on this machine, and was not touched.';
    return { json: { task, keptRef }, text: () => [task && taskLine(task), kept].filter(Boolean).join('\n') };
  },
};
