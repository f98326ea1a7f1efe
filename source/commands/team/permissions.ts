import type { Call } from '../../cli/call.ts';
import type { Command, Reply } from '../../cli/command.ts';
import type { Flag, Flags } from '../../cli/flags.ts';
import { isInAgentShell } from '../../clients/actor.ts';
import { BoardError } from '../../model/errors.ts';
import { requestLine } from '../display/status.ts';

const REQUEST = { value: 'REQUEST', help: 'The request that you have read; any other is refused' } satisfies Flag;

const shared = {
  args: 'ID',
  output: '{taskId, permission: {id, tool, text, patterns?}, isAllowed}',
  schema: ({ z, text, taskId }) =>
    z.object({
      taskId,
      permission: z.object({ id: text, tool: text, text, patterns: z.optional(z.array(text)) }),
      isAllowed: z.boolean(),
    }),
} satisfies Partial<Command>;

const ALLOW_FLAGS = {
  always: { help: 'Also allow exactly this request from now on, until the runner stops' },
  pattern: { value: 'PATTERN', help: 'The same for its command with any arguments, as in "npx ava *"' },
  request: REQUEST,
} satisfies Flags;

export const allow: Command<typeof ALLOW_FLAGS> = {
  ...shared,
  summary: "Allow what a task's agent is asking for (people only)",
  details: '`agboard agents` shows the request.',
  flags: ALLOW_FLAGS,
  examples: ['agboard allow 1'],
  run: (call) => settle(call, { isAllowed: true, isAlways: call.flags.always, pattern: call.flags.pattern }),
};

const DENY_FLAGS = {
  reason: { value: 'TEXT', help: 'Why, or what to do instead; the agent is told', isLongText: true },
  request: REQUEST,
} satisfies Flags;

export const deny: Command<typeof DENY_FLAGS> = {
  ...shared,
  summary: "Refuse what a task's agent is asking for (people only)",
  details: 'The agent goes on without it.',
  flags: DENY_FLAGS,
  examples: ['agboard deny 1 --reason "Use the test database"'],
  run: async (call) => settle(call, { isAllowed: false, reason: await call.longText('reason') }),
};

type Ruling = { isAllowed: boolean; isAlways?: boolean; pattern?: string | undefined; reason?: string | undefined };

async function settle(
  call: Call<{ request: typeof REQUEST }>,
  { isAllowed, isAlways = false, pattern, reason }: Ruling,
): Promise<Reply> {
  if (isInAgentShell())
    throw new BoardError('human_only', "A request can't be settled from an agent's shell.", 'Leave it to the person.');
  const { taskId } = call;
  const answer = { isAllowed, isAlways, pattern, reason, requestId: call.flags.request };
  const { settlePermission } = await import('../../operations/team/permissions.ts');
  const permission = await settlePermission(await call.session(), taskId, answer);
  return {
    json: { taskId, permission, isAllowed },
    text: () =>
      `${isAllowed ? 'Allowed' : 'Denied'} for task ${taskId}, ${requestLine(permission)}${pattern ? `\nAlso allowed until the runner stops: ${pattern}` : ''}`,
  };
}
