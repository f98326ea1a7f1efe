// Who a live hook speaks to.

import { clientAgentName } from '../../../clients/actor.ts';
import type { Client } from '../../../clients/client.ts';
import { LIMITS } from '../../../model/limits.ts';
import type { ProgressOptions } from '../../../model/reports/progress.ts';
import { shorten } from '../../../text/length.ts';
import type { HookEvent } from '../event.ts';

export type LiveRequest = {
  root: string;
  client: Client;
  /** From --as. */
  name: string | undefined;
  options: ProgressOptions;
};

const givenName = ({ name }: LiveRequest): string | undefined => (name ?? process.env.AGBOARD_AGENT)?.trim();

/** The name that this conversation's own commands go by. */
export function agentName({ sessionId = '', agentId }: HookEvent, request: LiveRequest): string {
  const given = givenName(request);
  const { client } = request;
  return given
    ? shorten(given, LIMITS.agentName)
    : clientAgentName(client, (client.namesSubagents && agentId) || sessionId);
}

/** For an agent whose commands can't find that name by themselves, since its shell doesn't have the conversation's ID. */
export function namingNotice(event: HookEvent, request: LiveRequest): string | undefined {
  if (givenName(request) || request.client.sessionVariables.length > 0) return undefined;
  return `Add --as ${agentName(event, request)} to every agboard command.`;
}

export async function endSession(event: HookEvent, request: LiveRequest): Promise<void> {
  // A runner records the end of its own agents.
  if (process.env.AGBOARD_TASK) return;
  const { leaveIdle } = await import('../../../operations/claims/claims.ts');
  await leaveIdle({ root: request.root, actor: { kind: 'ai', name: agentName(event, request), isNamed: true } });
}
