// The steps of a turn, which Codex calls items, as lines of a transcript.
import * as z from 'zod/mini';
import type { AgentEvent } from '../driver.ts';
import { listOf, maybe, text } from '../driving/loose.ts';
import { resultEvent } from '../driving/messages.ts';
import { plainWords } from '../grants/shell-words.ts';

export const item = z.object({
  id: text,
  type: text,
  text,
  status: text,
  command: text,
  aggregatedOutput: text,
  changes: listOf(z.object({ path: text, diff: text, kind: maybe(z.object({ move_path: z.string() })) })),
  server: text,
  tool: text,
  query: text,
});

export type Item = z.infer<typeof item>;

/** A model can name the shell, so one from elsewhere may be any program. */
const SYSTEM_SHELL = /^(\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(ba|da|z)?sh$/;

/** Codex wraps each command as `/bin/bash -lc '…'`. This gives what the model wrote, if the wrapping is the usual one. */
export function unwrapped(command: string): string {
  const [shell = '', flag = '', script, ...rest] = plainWords(command) ?? [];
  return SYSTEM_SHELL.test(shell) && /^-l?c$/.test(flag) && script && rest.length === 0 ? script : command;
}

export function startEvent({ type, command, changes, server, tool, query }: Item): AgentEvent | undefined {
  if (type === 'commandExecution') return { kind: 'tool', tool: 'Shell', text: unwrapped(command) };
  if (type === 'fileChange') return { kind: 'tool', tool: 'Edit', text: changes.map(({ path }) => path).join(', ') };
  if (type === 'mcpToolCall') return { kind: 'tool', tool: server, text: tool };
  if (type === 'collabAgentToolCall') return { kind: 'tool', tool: 'Agent', text: tool };
  return type === 'webSearch' ? { kind: 'tool', tool: 'Search', text: query } : undefined;
}

export function endEvent({ type, text, status, aggregatedOutput }: Item): AgentEvent | undefined {
  if (type === 'agentMessage') return { kind: 'message', text };
  const result = aggregatedOutput || (status === 'completed' ? '' : status);
  return result ? resultEvent(result) : undefined;
}
