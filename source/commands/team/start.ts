import type { Command } from '../../cli/command.ts';
import type { Flag, Flags } from '../../cli/flags.ts';
import { commandOf, SANDBOX, sandboxFlagOf, shownProgress } from './progress.ts';

export const INTO = {
  value: 'BRANCH',
  help: 'Where the work lands; made from HEAD if missing. By default, the branch that is checked out',
} satisfies Flag;
export const SETUP = { value: 'COMMAND', help: 'Prepares a new worktree, as `npm ci` does' } satisfies Flag;

const FLAGS = { into: INTO, setup: SETUP, sandbox: SANDBOX } satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID',
  summary: 'Give a task a branch and a worktree, and print its folder',
  details:
    'For you or an interactive agent: `cd "$(agboard start 12)"`. An agent also claims the task, and can\'t give --setup. Only `land` lands what is started this way.',
  flags: FLAGS,
  examples: ['agboard start 1'],
  output: '{task, worktree}',
  schema: ({ z, task, text }) => z.object({ task, worktree: text }),
  async run(call) {
    const request = {
      ...shownProgress(call),
      folder: call.cwd,
      into: call.flags.into,
      sandboxFlag: sandboxFlagOf(call),
      setup: commandOf(call, 'setup'),
    };
    const { startTask } = await import('../../operations/team/start.ts');
    const started = await startTask(await call.session(), call.taskId, request);
    return { json: started, text: () => started.worktree };
  },
};
