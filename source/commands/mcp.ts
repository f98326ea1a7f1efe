import { serve } from '../agents/mcp/server.ts';
import type { Call } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { warn } from '../cli/notices.ts';
import { resolveActor } from '../operations/session.ts';

export async function run(call: Call): Promise<Reply> {
  // Only a model calls tools, whatever the flags or the environment say.
  const actor = resolveActor({ actor: 'ai', as: call.value('as') }, () => 'ai');
  await serve(async () => ({ actor, root: await call.root() }), warn);
  return {};
}
