import { clientAgentName } from '../../../clients/actor.ts';
import { LIMITS } from '../../../model/limits.ts';
import { shorten } from '../../../text/length.ts';
import type { HookEvent } from '../event.ts';
import type { LiveRequest } from './request.ts';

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
