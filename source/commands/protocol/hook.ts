import path from 'node:path';
import { millisecondsLeft } from '../../agents/hook/deadline.ts';
import { HookError, type HookEvent, readEvent } from '../../agents/hook/event.ts';
import { liveContext, liveFailure } from '../../agents/hook/live/index.ts';
import { errorContext, hookReply, mustStaySilent, refuseStoppedCheckout } from '../../agents/hook/reply.ts';
import { usageError } from '../../cli/call.ts';
import { defineCommand, type Reply } from '../../cli/command.ts';
import { print } from '../../cli/output.ts';
import type { Client } from '../../clients/client.ts';
import { CLIENT_NAMES, findClient, listed } from '../../clients/index.ts';
import { type BoardError, isBoardError } from '../../model/errors.ts';
import { PROGRESS_FLAGS, progressOptionsOf } from '../shared-flags.ts';

export const command = defineCommand({
  summary: "Give the board to an agent, from its client's hook",
  details: "Reads the client's event on stdin, and always exits 0. `agboard setup` installs it with --live.",
  flags: {
    agent: { value: 'CLIENT', choices: CLIENT_NAMES, help: 'The client; required' },
    live: { help: 'Say only what is news to this conversation, in at most 10,000 bytes' },
    ...PROGRESS_FLAGS,
    'plugin-version': { value: 'VERSION', help: "Ignored; Agent Board's plugin passes it" },
  },
  examples: [`echo '{"hook_event_name":"SessionStart"}' | agboard hook --agent ${CLIENT_NAMES[0]} --live`],
  output:
    '{hookSpecificOutput: {hookEventName, additionalContext}}, with or without the flag; with --live, often nothing',
  schema: ({ z, text }) =>
    z.union([
      z.object({ hookSpecificOutput: z.object({ hookEventName: text, additionalContext: text }) }),
      z.object({ additionalContext: text }),
    ]),
  run(call) {
    const isLive = call.flags.live;
    const client = findClient(call.flags.agent);
    return respond(isLive, client, async (event) => {
      if (!client) throw usageError('The client is missing or unknown.', `Give --agent ${listed(CLIENT_NAMES, 'or')}.`);
      const options = progressOptionsOf(call);
      const root = await call.locate(path.resolve(event.cwd ?? call.cwd));
      await refuseStoppedCheckout(root);
      if (isLive) return liveContext(event, { root, client, name: call.flags.as, options });
      return (await import('../../agents/hook/plain.ts')).plainContext(root, options);
    });
  },
  onUsageError,
});

const EVENT_BYTES = { plain: 64 * 1024, live: 64 * 2 ** 20 };

/** Whatever happens, the client gets a valid reply or none, and exit code 0. */
async function respond(
  isLive: boolean,
  client: Client | undefined,
  contextFor: (event: HookEvent) => Promise<string | undefined>,
): Promise<Reply> {
  const bytes = isLive ? EVENT_BYTES.live : EVENT_BYTES.plain;
  const { event, error } = await readEvent({ bytes, milliseconds: millisecondsLeft() });
  if (mustStaySilent(event)) return {};
  const context = await (error ? Promise.reject(error) : contextFor(event)).catch((thrown: unknown) => {
    const isUsage = isBoardError(thrown) && thrown.code === 'invalid_argument';
    const failure = isUsage ? new HookError('invalid_hook_input', `${thrown.message} ${thrown.reason}`) : thrown;
    return isLive ? liveFailure(event, failure) : errorContext(failure);
  });
  if (context === undefined) return { exitsAtOnce: true };
  print(hookReply(event, context, client));
  return {};
}

function onUsageError(error: BoardError, argv: string[]): Promise<Reply> {
  const isLive = argv.some((arg) => /^--live(=|$)/.test(arg));
  return respond(isLive, undefined, () => Promise.reject(error));
}
