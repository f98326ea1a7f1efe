// An agent that may only read, and whose work is one JSON value: a reviewer or a planner.
import type { Assignment } from '../../clients/driver.ts';
import { GUARDED_PATHS } from '../../clients/index.ts';
import { isBoardError } from '../../model/errors.ts';
import { inMebibytes, LIMITS } from '../../model/limits.ts';
import { addUsage } from '../../model/team/usage.ts';
import type { Usage } from '../../model/team/work.ts';
import { type CopySource, withCopy } from '../../operations/sandbox/copy.ts';
import { shorten } from '../../text/length.ts';
import { type AgentOrder, type AgentResult, runAgent } from './run-agent.ts';

export type Inquiry<T> = Pick<
  AgentOrder,
  'run' | 'agent' | 'prompt' | 'resultSchema' | 'resume' | 'budgetUsd' | 'words' | 'holds' | 'log' | 'onConversation'
> & {
  role: Exclude<Assignment['role'], 'work'>;
  source: CopySource;
  /** Throws a `BoardError` for an invalid result. The agent is told its message. `top` is where the copy was. */
  read: (result: unknown, top: string) => T | Promise<T>;
};

/** `fault` says why there is no `value`. `usage` is that of both starts, and `conversation.used` that since it began. */
export type Answer<T> = AgentResult & {
  value?: T;
  fault?: string;
  conversation: { id: string; used: Usage } | undefined;
};

const FAULT_LENGTH = 1000;

/** A model may put a fence or a sentence around its JSON, however it is asked. */
function parseResult(text: string): unknown {
  const lastFence = text.split(/^```(?:json)?\s*$/m).at(-2);
  for (const part of [text, lastFence, text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1)]) {
    try {
      return JSON.parse(part ?? '');
    } catch {}
  }
  return undefined;
}

async function judge<T>(
  ended: AgentResult,
  read: (result: unknown) => T | Promise<T>,
): Promise<{ value: T } | { fault: string }> {
  const text = ended.lastMessage?.trim();
  if (!ended.isCleanExit) return { fault: `The agent ${ended.ending}.` };
  if (!text) return { fault: 'There was no result.' };
  if (text.length > LIMITS.fileBytes) return { fault: `The result is longer than ${inMebibytes(LIMITS.fileBytes)}.` };
  const result = parseResult(text);
  if (result === undefined) return { fault: 'The result is not JSON.' };
  try {
    return { value: await read(result) };
  } catch (error) {
    if (!isBoardError(error)) throw error;
    return { fault: shorten(error.message, FAULT_LENGTH) };
  }
}

async function askOnce<T>({ source, read, ...order }: Inquiry<T>): Promise<Answer<T>> {
  const { run, resume } = order;
  let id: string | undefined;
  const onConversation = (given: string): void => {
    id = given;
    order.onConversation?.(given);
  };
  const askQuestion = (): Promise<void> => Promise.reject(new Error('Nobody is there to answer. Give your result.'));
  const { top, ...ended } = await withCopy(run.session.root, source, GUARDED_PATHS, async (worktree, folder) => ({
    ...(await runAgent({
      ...order,
      access: 'read',
      original: source.checkout,
      worktree,
      folder,
      hasAgentsMd: false,
      onConversation,
      askQuestion,
    })),
    top: worktree,
  }));
  const used = addUsage(resume && resume.conversationId === id ? [resume.usedBefore, ended.usage] : [ended.usage]);
  return {
    ...ended,
    ...(await judge(ended, (result) => read(result, top))),
    conversation: id ? { id, used } : undefined,
  };
}

/** Runs the agent on a copy of a commit. An invalid result is asked for once more, in the same conversation if there is one. */
export async function askAgent<T>(inquiry: Inquiry<T>): Promise<Answer<T>> {
  const first = await askOnce(inquiry);
  const budgetUsd = inquiry.budgetUsd && inquiry.budgetUsd - (first.usage.costUsd ?? 0);
  if (!first.fault || first.isStopped || first.outage || (budgetUsd !== undefined && budgetUsd <= 0)) return first;
  const news = `Your last result can't be used. ${first.fault} Give the whole result again, as one JSON object and nothing else.`;
  inquiry.log?.('runner', 'message', `${first.fault} The result is asked for once more.`);
  const { conversation } = first;
  const resume = conversation
    ? { conversationId: conversation.id, news, usedBefore: conversation.used }
    : inquiry.resume;
  const second = await askOnce({ ...inquiry, prompt: `${inquiry.prompt}\n${news}\n`, resume, budgetUsd });
  return { ...second, usage: addUsage([first.usage, second.usage]) };
}
