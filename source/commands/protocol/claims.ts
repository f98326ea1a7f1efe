import { ifGiven, taskIdOf, usageError } from '../../cli/call.ts';
import { defineCommand } from '../../cli/command.ts';
import type { Problem } from '../../model/board.ts';
import { problemLines, taskReply } from '../display/status.ts';
import { sections } from '../display/style.ts';
import { REASON, TAKING_FLAGS, takingFilter } from '../shared-flags.ts';

export const claim = defineCommand({
  args: '[ID]',
  summary: 'Take a task, or the next ready one',
  details: 'The task becomes Doing and Running under your name. Of agents that race for one task, exactly one gets it.',
  flags: {
    'stale-after': { value: 'SECONDS', help: 'Also take over a claimed task that has been silent this long' },
    ...TAKING_FLAGS,
  },
  examples: ['agboard claim --as builder --json'],
  output:
    '{kind: "task", projectId, cursor, task, taskPath, documentPath?, worktree?, provisional?} or {kind: "none"}, with problems if it passed over a read-only task',
  schema: ({ z, offer, problems }) =>
    z.union([
      z.extend(offer, { problems: z.optional(problems) }),
      z.object({ kind: z.literal('none'), problems: z.optional(problems) }),
    ]),
  async run(call) {
    const problems: Problem[] = [];
    const request = {
      onPassedOver: (problem: Problem) => problems.push(problem),
      id: ifGiven(call.args[0], taskIdOf),
      staleAfterSeconds: call.wholeNumber('stale-after', 1, TEN_YEARS),
      filter: await takingFilter(call),
    };
    if (request.id && request.filter) throw usageError("--epic and --label don't go with an ID.", 'Keep one of them.');
    const { claimTask } = await import('../../operations/claims/claims.ts');
    const offer = await claimTask(await call.session(), request);
    return {
      json: { ...(offer ?? { kind: 'none' }), ...(problems.length > 0 && { problems }) },
      text: async () =>
        sections(
          offer ? (await import('../display/task-page.ts')).taskPage(offer) : 'No task is ready.',
          offer?.provisional && PROVISIONAL,
          problemLines(problems),
        ),
    };
  },
});

const PROVISIONAL = 'The remote did not confirm this claim. If another machine was first, it gets the task.';

const TEN_YEARS = 315_360_000;

export const release = defineCommand({
  args: 'ID',
  summary: 'End a claim, so that any agent can take the task',
  flags: { reason: REASON },
  examples: ['agboard release 1 --as builder'],
  output: '{task}',
  schema: ({ z, task }) => z.object({ task }),
  async run(call) {
    const { releaseTask } = await import('../../operations/claims/claims.ts');
    return taskReply(await releaseTask(await call.session(), call.taskId, await call.longText('reason')));
  },
});
