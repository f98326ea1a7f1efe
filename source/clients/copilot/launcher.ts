import type { Launcher } from '../client.ts';
import { hasAgentsMd } from '../files.ts';

export const launcher: Launcher = {
  readsAgentsMd: hasAgentsMd,
  canSkipAgentsMd: false,
  start: () => ({ args: [], hasPrompt: false }),
};
