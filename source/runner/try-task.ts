import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readAgentsMd } from '../agents/prompt/agents-md.ts';
import { chooseTemplate, composePrompt } from '../agents/prompt/compose.ts';
import { checkSyntax } from '../agents/prompt/render.ts';
import type { Client } from '../clients/client.ts';
import { launchOf } from '../clients/launch.ts';
import type { Template } from '../operations/briefing/prompts.ts';
import type { Session } from '../operations/session.ts';
import { type Exit, type ProcessOptions, runAgent } from './agent-process.ts';
import { requireProgram } from './program.ts';

export type AgentOptions = Omit<ProcessOptions, 'env'> & {
  client: Client | null;
  words: string[];
  template: Template | undefined;
  warn: (message: string) => void;
};

const twoCopies = ({ title }: Client): string =>
  `${title} reads AGENTS.md by itself, and the template adds a second copy. Put that part in \`{% if not agent.readsAgentsMd %}\`.`;

/** What would stop every try is said at once, and not hours later in the history of the first task to arrive. */
export function checkAgent({ root }: Session, { client, words, folder, template }: AgentOptions): void {
  requireProgram(client?.name ?? words[0] ?? '', folder);
  checkSyntax(chooseTemplate(root, template));
}

/** Renders the prompt, once, and runs the agent with it. */
export async function tryTask({ root, actor }: Session, taskId: number, options: AgentOptions): Promise<Exit> {
  const { folder, client, words, template, warn } = options;
  const agentsMd = readAgentsMd(folder, warn);
  const launcher = await client?.loadLauncher();
  const agent = {
    name: actor.name,
    client: client?.name ?? null,
    readsAgentsMd: launcher?.readsAgentsMd(folder) ?? false,
  };
  const prompt = `${await composePrompt({ root, taskId, template, agent, agentsMd, guidance: launcher?.guidance })}\n`;
  const hasAgentsMd = Boolean(agentsMd?.trim() && prompt.includes(agentsMd.trim()));
  if (client && hasAgentsMd && agent.readsAgentsMd && !launcher?.canSkipAgentsMd) warn(twoCopies(client));

  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'agboard-run-'));
  try {
    const promptFile = path.join(scratch, 'prompt.md');
    fs.writeFileSync(promptFile, prompt);
    const env = {
      AGBOARD_PROMPT_FILE: promptFile,
      AGBOARD_TASK: String(taskId),
      AGBOARD_AGENT: actor.name,
      AGBOARD_ACTOR: 'ai',
      AGBOARD_BOARD: root,
    };
    const launch = await launchOf(client, words, { folder, taskId, prompt, promptFile, hasAgentsMd });
    return await runAgent(launch, { ...options, env });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
