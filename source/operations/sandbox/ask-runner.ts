// What an agent's command leaves to the runner, since a client's sandbox can't start another or write to git.
import { BoardError, type ErrorCode } from '../../model/errors.ts';
import { askRelay } from '../../store/work/relay.ts';

export { relayFor } from '../../store/work/relay.ts';

export type Errand =
  | { kind: 'check'; taskId: number; conditionIds?: string[] | undefined }
  | { kind: 'diff'; taskId: number; withPatch: boolean };

export type ErrandReply<Result> = { result: Result } | { error: { code: ErrorCode; message: string; reason: string } };

export async function askRunner<Result>(relay: string, errand: Errand): Promise<Result> {
  const reply = await askRelay<ErrandReply<Result>>(relay, errand);
  if (!reply) throw new BoardError('board_unavailable', "This agent's runner has ended its try.", 'Stop working.');
  if ('result' in reply) return reply.result;
  throw new BoardError(reply.error.code, reply.error.message, reply.error.reason);
}
