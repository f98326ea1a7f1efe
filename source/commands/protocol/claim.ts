import { type Call, ifGiven, taskIdOf, usageError } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flags } from '../../cli/flags.ts';
import type { Problem } from '../../model/board.ts';
import { problemLines } from '../display/status.ts';
import { sections } from '../display/style.ts';
import { taskPage } from '../display/task-page.ts';
import { TAKING_FLAGS, takingFilter } from '../shared-flags.ts';

const FLAGS = {
  'stale-after': { value: 'SECONDS', help: 'Also take over a claimed task that has been silent this long' },
  ...TAKING_FLAGS,
} satisfies Flags;

export const command: Command<typeof FLAGS> = {
  args: '[ID]',
  summary: 'Take a task, or the next ready one',
  details: 'The task becomes Doing and Running under your name. Of agents that race for one task, exactly one gets it.',
  flags: FLAGS,
  examples: ['agboard claim --as builder --json'],
  output:
    '{kind: "task", projectId, cursor, task, taskPath, documentPath?, worktree?, provisional?} or {kind: "none"}, with problems if it passed over a read-only task',
  schema: ({ z, offer, problems }) =>
    z.union([
      z.extend(offer, { problems: z.optional(problems) }),
      z.object({ kind: z.literal('none'), problems: z.optional(problems) }),
    ]),
  run,
};

const PROVISIONAL = 'The remote did not confirm this claim. If another machine was first, it gets the task.';

const TEN_YEARS = 315_360_000;

async function run(call: Call<typeof FLAGS>): Promise<Reply> {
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
        offer ? await taskPage(offer) : 'No task is ready.',
        offer?.provisional && PROVISIONAL,
        problemLines(problems),
      ),
  };
}
