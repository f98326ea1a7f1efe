import type { Client } from '../client.ts';

export const opencode: Client = {
  name: 'opencode',
  title: 'OpenCode',
  // Set by the plugin that setup installs.
  sessionVariables: ['OPENCODE_SESSION_ID'],
  shellVariable: 'OPENCODE',
  settingsPaths: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('../launch.ts')).pipedLauncher({ readsAgentsMd: true, args: ['run'] }),
  loadDriver: async () => (await import('./driver.ts')).driver,
};
