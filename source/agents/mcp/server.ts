// The SDK's lower-level server is used so that a refusal has the same shape as a command's.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { name, version } from '../../../package.json';
import { clientAgentName } from '../../clients/actor.ts';
import { CLIENTS } from '../../clients/index.ts';
import { BoardError, toBoardError } from '../../model/errors.ts';
import type { Session } from '../../operations/session.ts';
import { safeJson } from '../../text/escape.ts';
import { TASK_TOOLS } from './task-tools.ts';
import { WORK_TOOLS } from './work-tools.ts';

const TOOLS = [...TASK_TOOLS, ...WORK_TOOLS];

const INSTRUCTIONS =
  'A task board that you share with a person. Claim a task, read it, note your progress and results, then tick the conditions that you verified. Ask instead of guessing; after the answer, claim the task again.';

const resultOf = (value: object): CallToolResult => ({ content: [{ type: 'text', text: safeJson(value) }] });

/**
 * Some clients give the conversation's ID with each call, and not in the server's environment. The name made from it
 * is the one that the same agent has in its shell.
 */
function withCallersName(session: Session, meta: Record<string, unknown> = {}): Session {
  if (session.actor.isNamed) return session;
  for (const client of CLIENTS) {
    const sessionId = client.mcpSessionKey && meta[client.mcpSessionKey];
    if (typeof sessionId === 'string')
      return { ...session, actor: { ...session.actor, name: clientAgentName(client, sessionId), isNamed: true } };
  }
  return session;
}

/** Serves until stdin ends. The board is looked for at each call, so it may be created after the client has started. */
export async function serve(openSession: () => Promise<Session>, warn: (message: string) => void): Promise<void> {
  const server = new Server({ name, version }, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  // Writes under way still finish and reply, but no wait outlives the client.
  const clientGone = new AbortController();
  const endWaits = (): void =>
    clientGone.abort(
      new BoardError('board_unavailable', 'The end of stdin ended the wait.', 'Keep stdin open until the reply.'),
    );
  process.stdin.once('end', endWaits);
  server.onclose = endWaits;
  server.onerror = (error) => warn(error.message);

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: TOOLS.map((tool) => tool.listing) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }): Promise<CallToolResult> => {
    const tool = TOOLS.find(({ listing }) => listing.name === params.name);
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`);
    try {
      const ended = AbortSignal.any([signal, clientGone.signal]);
      const session = withCallersName({ ...(await openSession()), isRepeatable: true }, params._meta);
      return resultOf(await tool.call(params.arguments ?? {}, session, ended));
    } catch (thrown) {
      const { code, message, reason } = toBoardError(thrown);
      return { ...resultOf({ error: { code, message, reason } }), isError: true };
    }
  });
  await server.connect(new StdioServerTransport());
}
