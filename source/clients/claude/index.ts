import type { Client } from '../client.ts';

export const claude: Client = {
  name: 'claude',
  title: 'Claude Code',
  sessionVariables: ['CLAUDE_CODE_SESSION_ID'],
  shellVariable: 'CLAUDECODE',
  isSetUpByDefault: true,
  settingsPaths: ['.claude', '.mcp.json'],
  exampleWords:
    '--permission-mode acceptEdits --allowedTools "Bash(agboard history add *),Bash(agboard ac check *),Bash(agboard state *),Bash(agboard mv *)"',
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadLauncher: async () => (await import('./launcher.ts')).launcher,
  loadDriver: async () => (await import('./driver.ts')).driver,
};
