import type { Launcher } from '../client.ts';

export const launcher: Launcher = {
  readsAgentsMd: () => false,
  canSkipAgentsMd: false,
  // With its input piped, it runs one turn and exits.
  start: () => ({ args: [], hasPrompt: false }),
};
