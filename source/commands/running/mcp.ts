import { defineCommand } from '../../cli/command.ts';
import { warn } from '../../cli/output.ts';
import { resolveActor } from '../../clients/actor.ts';

export const mcp = defineCommand({
  summary: 'Serve the board to an MCP client, over stdio',
  details: 'For clients without hooks or a shell. The client starts it, and it ends when stdin does.',
  examples: [`echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | agboard mcp`],
  output: "the protocol's messages, with or without the flag",
  async run(call) {
    // Only a model calls tools, whatever the flags or the environment say.
    const actor = resolveActor({ actor: 'ai', as: call.flags.as }, () => 'ai');
    const { serve } = await import('../../agents/mcp/server.ts');
    await serve(async () => ({ actor, root: await call.root() }), warn);
    return {};
  },
});
