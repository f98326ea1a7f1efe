// Runs after every tool call. Whatever is not needed to find that nothing changed is imported lazily.
import { isBoardError } from '../../../model/errors.ts';
import { ConversationFile, readVersion } from '../../../operations/briefing/conversations.ts';
import { withinDeadline } from '../deadline.ts';
import type { HookEvent } from '../event.ts';
import { errorContext } from '../reply.ts';
import type { LiveRequest } from './request.ts';

const conversationOf = ({ sessionId, agentId }: HookEvent): string => JSON.stringify([sessionId, agentId]);

/** What is news to this conversation, if anything is. */
export async function liveContext(event: HookEvent, request: LiveRequest): Promise<string | undefined> {
  if (event.name === 'SessionEnd') return void (await (await import('./request.ts')).endSession(event, request));
  // One client also runs another's hooks, and drops their replies. Those must not use up its news.
  const memory = ConversationFile.ofBoard(request.root, request.client.name + conversationOf(event));
  const failure = ConversationFile.ofFailure(conversationOf(event));
  // An agent that was told to stop must hear that the board is back.
  const hasFailed = failure.mark() !== undefined;
  const startsOver = hasFailed || event.name === 'SessionStart';
  const mark = startsOver ? undefined : memory.mark();
  if (mark && mark === (await withinDeadline((reading) => readVersion(request.root, reading)))) return undefined;
  const { tellNews } = await import('./news.ts');
  const context = await tellNews(event, request, memory, { startsOver, listedAfter: mark });
  if (hasFailed) failure.remove();
  return context;
}

/** A conversation hears an error once. An event with no conversation ID can't be tracked, so it hears the error each time. */
export async function liveFailure(event: HookEvent, error: unknown): Promise<string | undefined> {
  if (event.name === 'SessionEnd' || (isBoardError(error) && error.code === 'folder_unbound')) return undefined;
  const context = errorContext(error);
  if (event.sessionId === undefined) return context;
  const failure = ConversationFile.ofFailure(conversationOf(event));
  const told = failure.read();
  if (told === context) return event.name === 'SessionStart' ? context : undefined;
  const { isWorthSaying } = await import('./budget.ts');
  return isWorthSaying(event, await failure.replace(told, context)) ? context : undefined;
}
