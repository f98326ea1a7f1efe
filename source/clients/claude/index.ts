import type { Client } from '../client.ts';

export const claude: Client = {
  name: 'claude',
  title: 'Claude Code',
  sessionVariables: ['CLAUDE_CODE_SESSION_ID'],
  exampleWords: '--permission-mode acceptEdits --allowedTools "Bash(agboard *)"',
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('./launcher.ts')).launcher,
};
