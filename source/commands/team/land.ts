import { usageError } from '../../cli/call.ts';
import type { Command } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import type { TaskView } from '../../model/views.ts';
import { safeLine } from '../../text/escape.ts';
import { taskLine } from '../display/status.ts';
import { shownProgress } from './progress.ts';

function landedLine(task: TaskView): string {
  const { landed, branch, pullRequest } = task;
  const where = branch ? pullRequest : landed && `${landed.commit.slice(0, 7)} on ${landed.into}`;
  const isClosed = branch && pullRequest && !task.submittedAt;
  return `${taskLine(task)}${where ? `  ${safeLine(where)}` : ''}${isClosed ? ' was closed without landing' : ''}`;
}

const FLAGS = {
  message: { value: 'TEXT', help: "The commit's subject" },
  pr: { help: 'Push the checked work, and open or update a pull request on GitHub' },
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: 'ID…',
  summary: "Check a task's work and put it on its target (people only)",
  details:
    'The target gains one commit, the task is Done, and its worktree and branch go. After a failed check or a conflict, the task goes back to the agents. Several tasks land in turn, up to the first that fails. For a task that has a pull request, it asks GitHub what has become of that.',
  flags: FLAGS,
  examples: ['agboard land 1'],
  output: '{tasks}',
  schema: ({ z, task }) => z.object({ tasks: z.array(task) }),
  async run(call) {
    const ids = [...new Set(call.taskIds)];
    const message = call.flags.message;
    if (message !== undefined && ids.length > 1)
      throw usageError('--message is for one task.', 'Land them one by one.');
    const session = await call.session();
    const { landTask } = await import('../../operations/landing/land-or-discard.ts');
    const tasks: TaskView[] = [];
    try {
      for (const id of ids)
        tasks.push(await landTask(session, id, { ...shownProgress(call), message, isPullRequest: call.flags.pr }));
    } catch (error) {
      if (tasks.length === 0 || !isBoardError(error)) throw error;
      throw new BoardError(
        error.code,
        error.message,
        `${error.reason} Landed before it: ${tasks.map(({ id }) => id).join(', ')}.`,
      );
    }
    return { json: { tasks }, text: () => tasks.map(landedLine).join('\n') };
  },
};
