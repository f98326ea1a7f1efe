import type { Call } from '../../cli/call.ts';
import { type Command, defineCommand, type Reply } from '../../cli/command.ts';
import type { Flag } from '../../cli/flags.ts';
import { isInAgentShell } from '../../clients/actor.ts';
import { findClient } from '../../clients/index.ts';
import { BoardError } from '../../model/errors.ts';
import { agentText } from '../../model/team/agent-choice.ts';
import { describeUsage } from '../../model/team/usage.ts';
import { type AgentRow, type Conversation, PHASES } from '../../model/team/work.ts';
import { formatSpan } from '../../model/time.ts';
import type { Opener } from '../../operations/team/takeover.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { requestLine, taskLine } from '../display/status.ts';
import { columns, paint } from '../display/style.ts';

const TITLE_LENGTH = 28;

export function agentCells(agent: AgentRow): string[] {
  const { taskId, title, client, model, phase, startedAt, usage, activity, permission } = agent;
  const doing = permission ? paint('yellow', `asks: ${requestLine(permission)}`) : paint('dim', activity ?? '');
  const age = formatSpan(Date.now() - Date.parse(startedAt));
  return [
    paint('bold', `#${taskId}`),
    safeLine(shorten(title, TITLE_LENGTH)),
    safeLine(agentText({ name: client ?? '', model: model ?? undefined })),
    phase,
    age,
    describeUsage(usage),
    doing,
  ];
}

export const agents = defineCommand({
  summary: 'List the agents, checks and landings at work on this machine',
  examples: ['agboard agents'],
  output:
    '{agents: [{taskId, name, client, phase, pid, startedAt, lastOutputAt, worktree}]}, with title, model, activity, permission and usage',
  schema: ({ z, text, count, taskId, time, usage, permission }) =>
    z.object({
      agents: z.array(
        z.object({
          taskId,
          title: text,
          name: text,
          client: z.nullable(text),
          model: z.nullable(text),
          phase: z.enum(PHASES),
          pid: z.nullable(count),
          startedAt: time,
          lastOutputAt: z.nullable(time),
          worktree: z.nullable(text),
          activity: z.nullable(text),
          permission: z.nullable(permission),
          usage,
        }),
      ),
    }),
  async run(call) {
    const { listAgents } = await import('../../operations/team/agents.ts');
    const agents = listAgents(await call.root());
    return { json: { agents }, text: async () => (await columns(agents.map(agentCells))) || 'No agent is at work.' };
  },
});

export const stop = defineCommand({
  args: '[ID]',
  summary: "End a task's agent, or stop the runners (people only)",
  details:
    'The work stays. With an ID the task becomes a draft, so that no runner starts it again until `agboard edit ID --no-draft`.',
  examples: ['agboard stop'],
  output: "{stopped}, the tasks' IDs",
  schema: ({ z, taskId }) => z.object({ stopped: z.array(taskId) }),
  async run(call) {
    const session = await call.session();
    const { listRunners, stopAgent, stopRunners } = await import('../../operations/team/agents.ts');
    if (call.args.length > 0) {
      const stopped = await stopAgent(session, call.taskId);
      const done = `Stopped task ${call.taskId}. It is a draft now, and its work stays.`;
      return {
        json: { stopped },
        text: () => (stopped.length > 0 ? done : `No agent is at work on task ${call.taskId}.`),
      };
    }
    const hadRunner = listRunners(session.root).length > 0;
    const stopped = await stopRunners(session);
    const tasks = stopped.length > 0 ? ` The work on ${stopped.map((id) => `#${id}`).join(', ')} stays.` : '';
    return { json: { stopped }, text: () => (hadRunner ? `Stopped.${tasks}` : 'No runner is at work.') };
  },
});

export const takeover = defineCommand({
  args: 'ID',
  summary: "Go on with an agent's conversation in its client (people only)",
  details:
    "Ends the task's agent, and opens the client's own interface on the same conversation, in the worktree. No runner touches the task until you leave the client. Then an unfinished task is free for the agents again.",
  examples: ['agboard takeover 1'],
  output: '{task}, when you leave the client',
  schema: ({ z, task }) => z.object({ task }),
  async run(call) {
    const { takeOver } = await import('../../operations/team/takeover.ts');
    const task = await takeOver(await call.session(), call.taskId, (conversation) => openerFor(call, conversation));
    return { json: { task }, text: () => taskLine(task) };
  },
});

async function openerFor(call: Call, { client, id }: Conversation): Promise<Opener> {
  const driver = await findClient(client)?.loadDriver();
  const [program, ...args] = driver?.takeoverCommand?.(id, await call.root()) ?? [];
  if (!program) {
    const reason = `End it with \`agboard stop ${call.taskId}\`, and open the session ${id} in that client yourself.`;
    throw new BoardError('invalid_argument', "agboard doesn't know this agent's interface.", reason);
  }
  const { requireProgram } = await import('../../runner/program.ts');
  const { runInForeground } = await import('../../processes/foreground.ts');
  const file = requireProgram(program, call.cwd);
  const output = call.flags.json ? process.stderr : process.stdout;
  return ({ folder, variables }) => runInForeground(file, args, { folder, env: variables, output });
}

const REQUEST = { value: 'REQUEST', help: 'The request that you have read; any other is refused' } satisfies Flag;

const shared = {
  args: 'ID',
  output: '{taskId, permission: {id, tool, text, patterns?}, isAllowed}',
  schema: ({ z, taskId, permission }) => z.object({ taskId, permission, isAllowed: z.boolean() }),
} satisfies Partial<Command>;

export const allow = defineCommand({
  ...shared,
  summary: "Allow what a task's agent is asking for (people only)",
  details: '`agboard agents` shows the request.',
  flags: {
    always: { help: 'Also allow exactly this request from now on, until the runner stops' },
    pattern: { value: 'PATTERN', help: 'The same for its command with any arguments, as in "npx ava *"' },
    request: REQUEST,
  },
  examples: ['agboard allow 1'],
  run: (call) => settle(call, { isAllowed: true, isAlways: call.flags.always, pattern: call.flags.pattern }),
});

export const deny = defineCommand({
  ...shared,
  summary: "Refuse what a task's agent is asking for (people only)",
  details: 'The agent goes on without it.',
  flags: {
    reason: { value: 'TEXT', help: 'Why, or what to do instead; the agent is told', isLongText: true },
    request: REQUEST,
  },
  examples: ['agboard deny 1 --reason "Use the test database"'],
  run: async (call) => settle(call, { isAllowed: false, reason: await call.longText('reason') }),
});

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
