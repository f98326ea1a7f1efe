import type { Client } from '../client.ts';

export const codex: Client = {
  name: 'codex',
  title: 'Codex',
  sessionVariables: ['CODEX_THREAD_ID', 'CODEX_SESSION_ID'],
  shellVariable: 'CODEX_SANDBOX',
  namesSubagents: true,
  mcpSessionKey: 'threadId',
  isSetUpByDefault: true,
  settingsPaths: ['.codex'],
  exampleWords: '--sandbox workspace-write',
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('./launcher.ts')).launcher,
  loadDriver: async () => (await import('./driver.ts')).driver,
};
