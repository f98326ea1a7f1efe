import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Template } from '../../operations/prompts.ts';
import type { Session } from '../../operations/session.ts';
import { readAgentsMd } from '../prompt/agents-md.ts';
import { composePrompt } from '../prompt/compose.ts';
import { type Exit, type ProcessOptions, runAgent } from './agent-process.ts';
import { type Client, launchOf, readsAgentsMd } from './clients.ts';

export type AgentOptions = Omit<ProcessOptions, 'env'> & {
  client: Client | null;
  words: string[];
  template: Template | undefined;
  warn: (message: string) => void;
};

/** Renders the prompt, once, and runs the agent with it. */
export async function tryTask({ root, actor }: Session, taskId: number, options: AgentOptions): Promise<Exit> {
  const { folder, client, words, template, warn } = options;
  const agentsMd = readAgentsMd(folder, warn);
  const agent = { name: actor.name, client, readsAgentsMd: readsAgentsMd(client, folder) };
  const prompt = `${await composePrompt({ root, taskId, template, agent, agentsMd })}\n`;
  const hasAgentsMd = Boolean(agentsMd?.trim() && prompt.includes(agentsMd.trim()));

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
    const launch = launchOf(client, words, { folder, taskId, prompt, promptFile, hasAgentsMd });
    return await runAgent(launch, { ...options, env });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}
