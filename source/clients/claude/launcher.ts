import type { Launcher } from '../client.ts';
import { claudeReadsAgentsMd } from './instruction-files.ts';

export const launcher: Launcher = {
  readsAgentsMd: claudeReadsAgentsMd,
  // Its setting to leave a file out also loses the files that AGENTS.md imports.
  canSkipAgentsMd: false,
  start: ({ promptFile }) => ({ args: ['--print', '--append-system-prompt-file', promptFile], hasPrompt: true }),
};
