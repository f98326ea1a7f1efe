import type { Call } from '../../cli/call.ts';
import type { Command, Flag, Reply } from '../../cli/command.ts';
import { isInAgentShell } from '../../clients/actor.ts';
import { BoardError } from '../../model/errors.ts';
import { requestLine } from '../display/permission.ts';

const REQUEST: Flag = { value: 'REQUEST', help: 'The request that you have read; any other is refused' };

const shared = {
  args: 'ID',
  output: '{taskId, permission: {id, tool, text}, isAllowed}',
  schema: ({ z, text, taskId }) =>
    z.object({ taskId, permission: z.object({ id: text, tool: text, text }), isAllowed: z.boolean() }),
} satisfies Partial<Command>;

export const allow: Command = {
  ...shared,
  summary: "Allow what a task's agent is asking for (people only)",
  details: '`agboard agents` shows the request.',
  flags: { always: { help: 'Also allow exactly this request from now on, until the runner stops' }, request: REQUEST },
  examples: ['agboard allow 1'],
  run: (call) => settle(call, true),
};

export const deny: Command = {
  ...shared,
  summary: "Refuse what a task's agent is asking for (people only)",
  details: 'The agent goes on without it.',
  flags: {
    reason: { value: 'TEXT', help: 'Why, or what to do instead; the agent is told', isLongText: true },
    request: REQUEST,
  },
  examples: ['agboard deny 1 --reason "Use the test database"'],
  run: (call) => settle(call, false),
};

async function settle(call: Call, isAllowed: boolean): Promise<Reply> {
  if (isInAgentShell())
    throw new BoardError('human_only', "A request can't be settled from an agent's shell.", 'Leave it to the person.');
  const { taskId } = call;
  const reason = isAllowed ? undefined : await call.longText('reason');
  const answer = { isAllowed, isAlways: call.has('always'), reason, requestId: call.value('request') };
  const { settlePermission } = await import('../../operations/team/permissions.ts');
  const permission = await settlePermission(await call.session(), taskId, answer);
  return {
    json: { taskId, permission, isAllowed },
    text: () => `${isAllowed ? 'Allowed' : 'Denied'} for task ${taskId}, ${requestLine(permission)}`,
  };
}
