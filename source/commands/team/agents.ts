import type { Command } from '../../cli/command.ts';
import { agentText } from '../../model/team/agent-choice.ts';
import { describeUsage } from '../../model/team/usage.ts';
import { type AgentRow, PHASES } from '../../model/team/work.ts';
import { formatSpan } from '../../model/time.ts';
import { safeLine } from '../../text/escape.ts';
import { shorten } from '../../text/length.ts';
import { requestLine } from '../display/status.ts';
import { columns, paint } from '../display/style.ts';

const TITLE_LENGTH = 28;

export function agentCells({
  taskId,
  title,
  client,
  model,
  phase,
  startedAt,
  usage,
  activity,
  permission,
}: AgentRow): string[] {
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

export const command: Command = {
  summary: 'List the agents, checks and landings at work on this machine',
  examples: ['agboard agents'],
  output:
    '{agents: [{taskId, name, client, phase, pid, startedAt, lastOutputAt, worktree}]}, with title, model, activity, permission and usage',
  schema: ({ z, text, count, taskId, time, usage }) =>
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
          permission: z.nullable(z.object({ id: text, tool: text, text, patterns: z.optional(z.array(text)) })),
          usage,
        }),
      ),
    }),
  async run(call) {
    const { listAgents } = await import('../../operations/team/agents.ts');
    const agents = listAgents(await call.root());
    return { json: { agents }, text: async () => (await columns(agents.map(agentCells))) || 'No agent is at work.' };
  },
};
