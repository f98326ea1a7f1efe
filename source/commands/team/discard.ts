import type { Command } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { plural } from '../../text/numbers.ts';
import { taskLine } from '../display/status.ts';
import { YES_IF_BUILT_ON } from '../shared-flags.ts';

const FLAGS = {
  reason: { value: 'TEXT', help: 'Why; the next try is told', isLongText: true },
  yes: YES_IF_BUILT_ON,
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: "Drop a task's work, and put it back in Todo (people only)",
  details:
    'Its ticks are cleared, and its worktree and branch go. All its work is first saved under a ref. A planning task loses its drafts and their epic, and becomes a draft.',
  flags: FLAGS,
  examples: ['agboard discard 1 --reason "Use the existing parser"'],
  output: '{task, keptRef}. task is null if only its worktree was left, and keptRef if the work is not on this machine',
  schema: ({ z, task, text }) => z.object({ task: z.nullable(task), keptRef: z.nullable(text) }),
  async run(call) {
    const { discardTask } = await import('../../operations/landing/decide.ts');
    const { askAboutBuiltOn } = await import('./built-on.ts');
    const reason = await call.longText('reason');
    const session = await call.session();
    const above = await askAboutBuiltOn(session.root, call.taskId, 'discard', call.flags.yes);
    const { task, keptRef, removed } = await discardTask(session, call.taskId, { reason });
    if (task && removed)
      return { json: { task, keptRef }, text: () => `${taskLine(task)}\nRemoved ${plural(removed.length, 'draft')}.` };
    const kept = keptRef
      ? `The work is kept. To get it back: git branch NAME ${keptRef}`
      : 'Its work is not on this machine, and was not touched.';
    return { json: { task, keptRef }, text: () => [task && taskLine(task), kept, above].filter(Boolean).join('\n') };
  },
};
