// Who is giving a command: a person or an agent, and under what name.
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { parseParty, parseTaskId } from '../model/requests/spelling.ts';
import type { Actor } from '../model/rules/context.ts';
import type { Party } from '../model/task.ts';
import { loginName, type Session } from '../operations/session.ts';
import { isLongerThan } from '../text/length.ts';
import type { Client } from './client.ts';
import { CLIENTS } from './index.ts';

/** The end of the ID is used, because some clients' IDs begin with the time. */
export function clientAgentName(client: Client, sessionId: string): string {
  return `${client.name}-${sessionId.replace(/[^a-z0-9]/gi, '').slice(-6)}`;
}

/** A client started from another's shell inherits its variables too. Then the one that is later in the list wins. */
function nameFromClient(): string | undefined {
  for (const client of CLIENTS.toReversed()) {
    const sessionId = client.sessionVariables.map((name) => process.env[name]).find(Boolean);
    if (sessionId) return clientAgentName(client, sessionId);
  }
  return undefined;
}

/** Whether this process was started from an agent's shell, whatever its flags say. */
export function isInAgentShell(): boolean {
  const marks = [
    'AGBOARD_PROMPT_FILE',
    'AGBOARD_WORKTREE',
    ...CLIENTS.flatMap(({ shellVariable }) => shellVariable ?? []),
  ];
  return nameFromClient() !== undefined || marks.some((name) => process.env[name]);
}

/** Flags come first, then the environment. `fallback` is the kind of actor when neither names one. */
export function resolveActor(
  flags: { actor?: string | undefined; as?: string | undefined },
  fallback: () => Party,
): Actor {
  const typed = flags.actor ?? (process.env.AGBOARD_ACTOR || undefined);
  const kind = typed === undefined ? fallback() : parseParty(typed);
  if (!kind)
    throw new BoardError(
      'invalid_argument',
      `"${typed}" is not a valid actor.`,
      'Set --actor or AGBOARD_ACTOR to human or ai.',
    );
  if (kind === 'human' && process.env.AGBOARD_WORKTREE) {
    throw new BoardError(
      'human_only',
      'An agent of a team may not act as a person.',
      'Ask the person, with `agboard state ID pending`.',
    );
  }
  const name = (flags.as ?? (process.env.AGBOARD_AGENT || nameFromClient()))?.trim();
  if (name !== undefined && (!name || name.includes('\n') || isLongerThan(name, LIMITS.agentName))) {
    const message = `An agent's name is one line of 1 to ${LIMITS.agentName} characters.`;
    throw new BoardError('invalid_argument', message, 'Correct --as or AGBOARD_AGENT.');
  }
  const teamTaskId = process.env.AGBOARD_WORKTREE ? parseTaskId(process.env.AGBOARD_TASK ?? '') : undefined;
  return { kind, name: name ?? loginName(), isNamed: name !== undefined, ...(teamTaskId && { teamTaskId }) };
}

/** For a person who is at a terminal, or has said yes outright. */
export function withApproval(session: Session): Session {
  return { ...session, mayApprove: session.actor.kind === 'human' && !isInAgentShell() };
}
