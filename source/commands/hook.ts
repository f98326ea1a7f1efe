import path from 'node:path';
import { millisecondsLeft } from '../agents/hook/deadline.ts';
import { HookError, type HookEvent, readEvent } from '../agents/hook/event.ts';
import { PLAIN_EVENT_BYTES, plainContext } from '../agents/hook/plain.ts';
import { errorContext, hookReply, mustStaySilent } from '../agents/hook/reply.ts';
import { type BoardError, isBoardError } from '../model/errors.ts';
import { type Call, usageError } from './shell/call.ts';
import type { Reply } from './shell/command.ts';
import { print } from './shell/output.ts';
import { progressOptionsOf } from './shell/values.ts';

/** Whatever happens, the client gets a valid reply or none, and exit code 0. */
async function respond(contextFor: (event: HookEvent) => Promise<string>): Promise<Reply> {
  const { event, error } = await readEvent({ bytes: PLAIN_EVENT_BYTES, milliseconds: millisecondsLeft() });
  if (mustStaySilent(event)) return {};
  const context = await (error ? Promise.reject(error) : contextFor(event)).catch((thrown: unknown) => {
    const isUsage = isBoardError(thrown) && thrown.code === 'invalid_argument';
    return errorContext(isUsage ? new HookError('invalid_hook_input', `${thrown.message} ${thrown.reason}`) : thrown);
  });
  print(hookReply(event, context));
  return {};
}

export function run(call: Call): Promise<Reply> {
  return respond(async (event) => {
    const client = call.value('agent');
    if (client !== 'claude' && client !== 'codex')
      throw usageError('The client is missing or unknown.', 'Give --agent claude or --agent codex.');
    const options = progressOptionsOf(call);
    return plainContext(await call.root(path.resolve(event.cwd ?? call.cwd)), options);
  });
}

export function onUsageError(error: BoardError): Promise<Reply> {
  return respond(() => Promise.reject(error));
}
