// What an agent that works a task is told when it starts, and where its questions go.
import { readAgentsMd } from '../../agents/prompt/agents-md.ts';
import { composePrompt } from '../../agents/prompt/compose.ts';
import type { RunnableClient } from '../../clients/client.ts';
import { outcomeOfTry } from '../../operations/claims/tries.ts';
import { askQuestion } from '../../operations/tasks/decisions.ts';
import { readByUid } from '../../operations/workspace/by-uid.ts';
import type { RunState } from '../run-state.ts';
import type { Job } from './job.ts';
import type { AgentOrder } from './run-agent.ts';

const twoCopies = ({ title }: RunnableClient): string =>
  `${title} reads AGENTS.md by itself, and the template adds a second copy. Put that part in \`{% if not agent.readsAgentsMd %}\`.`;

/** `folder` is where the agent starts. */
export async function workOrder(run: RunState, job: Job, folder: string): Promise<Omit<AgentOrder, 'holds'>> {
  job.row.phase = 'working';
  const { client, session, key } = job;
  const agentsMd = readAgentsMd(folder, (message) => run.tell('warning', message));
  const launcher = await client?.loadLauncher();
  const agent = {
    name: session.actor.name,
    client: client?.name ?? null,
    readsAgentsMd: launcher?.readsAgentsMd(folder) ?? false,
  };
  const request = { root: session.root, folder, taskId: key.taskId, template: run.options.template, agent, agentsMd };
  const prompt = `${await run.patiently(() => composePrompt(request))}\n`;
  const hasAgentsMd = Boolean(agentsMd?.trim() && prompt.includes(agentsMd.trim()));
  if (client && hasAgentsMd && agent.readsAgentsMd && !launcher?.canSkipAgentsMd)
    run.tell('warning', twoCopies(client));
  const attempt = {
    historyLength: (await run.patiently(() => readByUid(session.root, key)))?.history.length ?? 0,
    isCleanExit: true,
  };
  return {
    isUnfinished: async () => (await outcomeOfTry(session, key, attempt)).outcome === 'failed',
    ...{ run, agent: job, role: 'work', access: 'write', folder, prompt, hasAgentsMd },
    askQuestion: async (question) => void (await run.patiently(() => askQuestion(session, key.taskId, question))),
  };
}
