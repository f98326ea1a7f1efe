import { usageError } from '../../cli/call.ts';
import type { Command } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { LIMITS } from '../../model/limits.ts';
import type { TaskView } from '../../model/views.ts';
import type { Concern } from '../../model/work/concerns.ts';
import { safeLine } from '../../text/escape.ts';
import { concernLines, taskLine } from '../display/status.ts';
import { SANDBOX, sandboxFlagOf, shownProgress } from './progress.ts';

function landedLine(task: TaskView): string {
  const { landed, branch, pullRequest } = task;
  const where = branch ? pullRequest : landed && `${landed.commit.slice(0, 7)} on ${landed.into}`;
  const isClosed = branch && pullRequest && !task.submittedAt;
  return `${taskLine(task)}${where ? `  ${safeLine(where)}` : ''}${isClosed ? ' was closed without landing' : ''}`;
}

const FLAGS = {
  message: { value: 'TEXT', help: "The commit's subject" },
  pr: { help: 'Push the checked work, and open or update a pull request on GitHub' },
  checks: { value: 'N', help: 'How many checks run at once; by default as many as for the team that did the work' },
  sandbox: SANDBOX,
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID…',
  summary: "Check a task's work and put it on its target (people only)",
  details:
    'The target gains one commit, the task is Done, and its worktree and branch go. Concerns are named, and do not stop it. After a failed check or a conflict, the task goes back to the agents. Several tasks are checked side by side and land in order, dependencies first. One that fails holds up no other. For a task that has a pull request, it asks GitHub what has become of that.',
  flags: FLAGS,
  examples: ['agboard land 1'],
  output: '{tasks, concerns: [{taskId, concerns}]}',
  schema: ({ z, task, taskId, concerns }) =>
    z.object({ tasks: z.array(task), concerns: z.array(z.object({ taskId, concerns })) }),
  async run(call) {
    const ids = [...new Set(call.taskIds)];
    const message = call.flags.message;
    if (message !== undefined && ids.length > 1)
      throw usageError('--message is for one task.', 'Land them one by one.');
    const session = await call.session();
    const { landTasks } = await import('../../operations/landing/decide.ts');
    const concerns: Array<{ taskId: number; concerns: Concern[] }> = [];
    const tasks = await landTasks(session, ids, {
      ...shownProgress(call),
      message,
      isPullRequest: call.flags.pr,
      sandboxFlag: sandboxFlagOf(call),
      checks: call.wholeNumber('checks', 1, LIMITS.jobs),
      onConcerns: (taskId, found) => found.length > 0 && concerns.push({ taskId, concerns: found }),
      mayPrompt: process.stdin.isTTY,
    });
    const linesOf = (task: TaskView): string[] => [
      landedLine(task),
      ...concernLines(concerns.find(({ taskId }) => taskId === task.id)?.concerns ?? []),
    ];
    return { json: { tasks, concerns }, text: () => tasks.flatMap(linesOf).join('\n') };
  },
};
