import os from 'node:os';
import path from 'node:path';
import type { Client } from '../model/clients.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import type { Actor } from '../model/rules/context.ts';
import { parseParty } from '../model/spelling.ts';
import type { Party } from '../model/task.ts';
import { isLongerThan } from '../text/length.ts';

/** A board, as the absolute path of its folder, and who works on it. */
export type Session = { root: string; actor: Actor };

/** The end of the ID is used, because Codex's IDs begin with the time. */
export function clientAgentName(client: Client, sessionId: string): string {
  return `${client}-${sessionId.replace(/[^a-z0-9]/gi, '').slice(-6)}`;
}

function nameFromClient({
  CLAUDE_CODE_SESSION_ID,
  CODEX_THREAD_ID,
  CODEX_SESSION_ID,
}: NodeJS.ProcessEnv): string | undefined {
  const codexId = CODEX_THREAD_ID || CODEX_SESSION_ID;
  if (codexId) return clientAgentName('codex', codexId);
  return CLAUDE_CODE_SESSION_ID ? clientAgentName('claude', CLAUDE_CODE_SESSION_ID) : undefined;
}

function loginName(): string {
  try {
    return os.userInfo().username;
  } catch {
    // A container's user may have no name.
    return process.env.USER || path.basename(os.homedir()) || 'agent';
  }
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
  const name = (flags.as ?? (process.env.AGBOARD_AGENT || nameFromClient(process.env)))?.trim();
  if (name !== undefined && (!name || name.includes('\n') || isLongerThan(name, LIMITS.agentName))) {
    const message = `An agent's name is one line of 1 to ${LIMITS.agentName} characters.`;
    throw new BoardError('invalid_argument', message, 'Correct --as or AGBOARD_AGENT.');
  }
  return { kind, name: name ?? loginName(), isNamed: name !== undefined };
}

export function personSession(root: string): Session {
  return { root, actor: { kind: 'human', name: loginName(), isNamed: false } };
}
