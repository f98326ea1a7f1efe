// What an agent that works a task is told when it starts, and what its conversation has heard in earlier tries.
import { readAgentsMd } from '../../agents/prompt/agents-md.ts';
import { composePrompt } from '../../agents/prompt/compose.ts';
import { editsSince, newsSince } from '../../agents/prompt/work.ts';
import type { RunnableClient } from '../../clients/client.ts';
import type { Assignment } from '../../clients/driver.ts';
import { commentMarks, marksOfText } from '../../model/summary.ts';
import type { Task } from '../../model/task.ts';
import { addUsage } from '../../model/team/usage.ts';
import { readCurrentText } from '../../operations/briefing/current-text.ts';
import { outcomeOfTry } from '../../operations/claims/tries.ts';
import { askQuestion } from '../../operations/tasks/decisions.ts';
import { pastGit, readByUid } from '../../operations/workspace/by-uid.ts';
import type { HeldWork } from '../../operations/workspace/held-work.ts';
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
  const prompt = `${await run.patiently(() => pastGit(session.root, () => composePrompt(request)))}\n`;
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

type Memory = {
  /** Undefined unless this client has the task's conversation. */
  resume: Assignment['resume'];
  /** Saves the conversation as soon as it has an ID, for a person who takes over or a runner that follows a killed one. */
  begin: (id: string) => void;
  save: () => void;
};

export async function memoryOf(job: Job, work: HeldWork, claimed: Task): Promise<Memory> {
  // The setup may have taken minutes, and comments from then belong in the briefing.
  const task = (await work.readTask().catch(() => undefined)) ?? claimed;
  job.toldComments = new Set(commentMarks(task));
  const client = job.client?.name;
  const earlier = work.record.conversation?.client === client ? work.record.conversation : undefined;
  const current = readCurrentText(job.session.root, task);
  job.toldText = job.heardText = current ? marksOfText(current) : earlier?.heardText;
  const edits = current ? editsSince(earlier?.heardText, current) : '';
  let id: string | undefined;
  const save = (): void => {
    if (!id || !client) return;
    const used = addUsage(id === earlier?.id ? [earlier.used, job.row.usage] : [job.row.usage]);
    const { heardComments, heardText } = job;
    work.note({
      conversation: {
        client,
        model: job.client?.model,
        id,
        used,
        historyLength: task.history.length,
        heardComments,
        heardText,
      },
    });
  };
  return {
    resume: earlier && {
      conversationId: earlier.id,
      news: newsSince(task, work.record, edits),
      usedBefore: earlier.used,
    },
    begin(given) {
      id = given;
      save();
    },
    save,
  };
}
