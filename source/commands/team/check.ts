import type { Command } from '../../cli/command.ts';
import type { CheckResult } from '../../model/team/work.ts';
import { safeLine } from '../../text/escape.ts';
import { paint } from '../display/style.ts';
import { shownProgress } from './progress.ts';

const resultLine = ({ ok, command }: CheckResult): string =>
  `${ok ? paint('green', 'passed') : paint('red', 'failed')}  ${safeLine(command)}`;

export const command: Command = {
  args: 'ID',
  summary: "Run the project's check and those of a task's conditions",
  details: "They run in the task's worktree, or in the working folder if it has none. Exits 1 if one fails.",
  examples: ['agboard check 1'],
  output: '{ok, checks: [{command, ok, exitCode, seconds, log}]}, where log is the end of the output',
  schema: ({ z, text, count }) =>
    z.object({
      ok: z.boolean(),
      checks: z.array(
        z.object({ command: text, ok: z.boolean(), exitCode: z.nullable(count), seconds: z.number(), log: text }),
      ),
    }),
  async run(call) {
    const { checkTask } = await import('../../operations/workspace/commands.ts');
    const result = await checkTask(await call.session(), call.taskId, { ...shownProgress(call), folder: call.cwd });
    const none = 'There is no check. A person can set one with `agboard project set check COMMAND`.';
    return { json: result, text: () => result.checks.map(resultLine).join('\n') || none, exitCode: result.ok ? 0 : 1 };
  },
};
