import type { Client } from '../client.ts';

export const gemini: Client = {
  name: 'gemini',
  title: 'Gemini CLI',
  sessionVariables: [],
  shellVariable: 'GEMINI_CLI',
  settingsPaths: ['.gemini'],
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('../launch.ts')).pipedLauncher({ readsAgentsMd: false }),
  loadDriver: async () => (await import('./driver.ts')).driver,
};
