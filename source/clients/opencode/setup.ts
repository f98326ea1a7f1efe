import type { ClientSetup } from '../client.ts';
import { mcpServerPart } from '../parts/json-parts.ts';
import { markedFilePart } from '../parts/marked-block.ts';

// OpenCode has no hooks that run a command, so this plugin turns its events into the other clients' events.
const PLUGIN = `// Runs \`agboard hook\` to keep the agent informed of the task board. Without agboard it does nothing.
import { execFile } from 'node:child_process';

export const Agboard = async ({ directory }) => {
  const sessions = new Set();
  const hook = (hook_event_name, session_id) =>
    new Promise((resolve) => {
      const options = { timeout: 15_000, shell: process.platform === 'win32' };
      const child = execFile('agboard', ['hook', '--agent', 'opencode', '--live'], options, (error, reply) =>
        resolve(error || !reply ? undefined : JSON.parse(reply).hookSpecificOutput.additionalContext),
      );
      child.stdin.on('error', () => {}).end(JSON.stringify({ hook_event_name, session_id, cwd: directory }));
    });
  return {
    'shell.env': async ({ sessionID }, { env }) => {
      if (sessionID) env.OPENCODE_SESSION_ID = sessionID;
    },
    'chat.message': async ({ sessionID }, { parts }) => {
      const last = parts.findLast(({ type }) => type === 'text');
      if (!last) return;
      const event = sessions.has(sessionID) ? 'UserPromptSubmit' : 'SessionStart';
      sessions.add(sessionID);
      const text = await hook(event, sessionID);
      if (text) parts.push({ ...last, id: \`\${last.id}a\`, text, synthetic: true });
    },
    'tool.execute.after': async ({ sessionID }, result) => {
      const text = typeof result?.output === 'string' && (await hook('PostToolUse', sessionID));
      if (text) result.output += \`\\n\\n\${text}\`;
    },
    dispose: async () => {
      await Promise.all([...sessions].map((sessionID) => hook('SessionEnd', sessionID)));
    },
  };
};
`;

export const setup: ClientSetup = {
  hooks: markedFilePart('.opencode/plugins/agboard.js', 'live hook', PLUGIN, (text) => `// ${text}`),
  mcp: mcpServerPart('opencode.json', 'mcp', { type: 'local', command: ['agboard', 'mcp'] }),
  skillsFolder: '.agents/skills',
  remainingSteps: () => ['OpenCode: start it again, so that it loads the plugin.'],
};
