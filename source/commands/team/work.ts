import { usageError } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import type { Flag } from '../../cli/flags.ts';
import { LIMITS } from '../../model/limits.ts';
import type { CheckResult } from '../../model/team/work.ts';
import type { TaskView } from '../../model/views.ts';
import type { Concern } from '../../model/work/concerns.ts';
import { safeLine } from '../../text/escape.ts';
import { plural } from '../../text/numbers.ts';
import { concernLines, taskLine } from '../display/status.ts';
import { paint } from '../display/style.ts';
import { REASON, YES_IF_BUILT_ON } from '../shared-flags.ts';
import { commandOf, SANDBOX, sandboxFlagOf, shownProgress } from './progress.ts';

export const INTO = {
  value: 'BRANCH',
  help: 'Where the work lands; made from HEAD if missing. By default, the branch that is checked out',
} satisfies Flag;
export const SETUP = { value: 'COMMAND', help: 'Prepares a new worktree, as `npm ci` does' } satisfies Flag;

export const start = defineCommand({
  args: 'ID',
  summary: 'Give a task a branch and a worktree, and print its folder',
  details:
    'For you or an interactive agent: `cd "$(agboard start 12)"`. An agent also claims the task, and can\'t give --setup. Only `land` lands what is started this way.',
  flags: { into: INTO, setup: SETUP, sandbox: SANDBOX },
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
});

const resultLine = ({ ok, command }: CheckResult): string =>
  `${ok ? paint('green', 'passed') : paint('red', 'failed')}  ${safeLine(command)}`;

export const check = defineCommand({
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
});

export const discard = defineCommand({
  args: 'ID',
  summary: "Drop a task's work, and put it back in Todo (people only)",
  details:
    'Its ticks are cleared, and its worktree and branch go. All its work is first saved under a ref. A planning task loses its drafts and their epic, and becomes a draft.',
  flags: {
    reason: { value: 'TEXT', help: 'Why; the next try is told', isLongText: true },
    yes: YES_IF_BUILT_ON,
  },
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
});

export const revert = defineCommand({
  args: 'ID…',
  summary: 'Undo a landing with a checked commit (people only)',
  details:
    'The task goes back to Todo as a draft, with its ticks cleared, and can be done again. Landed tasks that depend on it must be named too, and one commit undoes them all. After a conflict or a failed check, nothing has changed.',
  flags: { reason: { ...REASON, help: "Why, for the commit and the task's history" } },
  examples: ['agboard revert 1 --reason "It slows the checkout page"'],
  output: '{tasks}',
  schema: ({ z, task }) => z.object({ tasks: z.array(task) }),
  async run(call) {
    const { revertTasks } = await import('../../operations/landing/revert.ts');
    const request = {
      ...shownProgress(call),
      reason: await call.longText('reason'),
      folder: call.cwd,
      mayPrompt: process.stdin.isTTY,
    };
    const tasks = await revertTasks(await call.session(), [...new Set(call.taskIds)], request);
    return { json: { tasks }, text: () => tasks.map((task) => taskLine(task)).join('\n') };
  },
});

function landedLine(task: TaskView): string {
  const { landed, branch, pullRequest } = task;
  const where = branch ? pullRequest : landed && `${landed.commit.slice(0, 7)} on ${landed.into}`;
  const isClosed = branch && pullRequest && !task.submittedAt;
  return `${taskLine(task)}${where ? `  ${safeLine(where)}` : ''}${isClosed ? ' has ended without landing' : ''}`;
}

export const land = defineCommand({
  args: 'ID…',
  summary: "Check a task's work and put it on its target (people only)",
  details:
    'The target gains one commit, the task is Done, and its worktree and branch go. Concerns are named, and do not stop it. After a failed check or a conflict, the task goes back to the agents. Several tasks are checked side by side and land in order, dependencies first. One that fails holds up no other. For a task that has a pull request, it asks GitHub what has become of that.',
  flags: {
    message: { value: 'TEXT', help: "The commit's subject" },
    pr: { help: 'Push the checked work, and open or update a pull request on GitHub' },
    checks: { value: 'N', help: 'How many checks run at once; by default as many as for the team that did the work' },
    sandbox: SANDBOX,
  },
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
});
