import type { Client } from '../client.ts';

export const copilot: Client = {
  name: 'copilot',
  title: 'Copilot CLI',
  sessionVariables: ['COPILOT_AGENT_SESSION_ID'],
  shellVariable: 'COPILOT_CLI',
  hasFlatHookReply: true,
  settingsPaths: ['.github/hooks', '.github/copilot', '.github/extensions', '.github/mcp.json'],
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('../launch.ts')).pipedLauncher({ readsAgentsMd: true }),
  loadDriver: async () => (await import('./driver.ts')).driver,
};
