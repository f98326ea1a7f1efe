import type { Client } from '../client.ts';

export const codex: Client = {
  name: 'codex',
  title: 'Codex',
  sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],
  namesSubagents: true,
  mcpSessionKey: 'threadId',
  exampleWords: '--sandbox workspace-write',
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('./launcher.ts')).launcher,
};
