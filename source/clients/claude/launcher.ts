import type { Launcher } from '../client.ts';
import { claudeReadsAgentsMd } from './instruction-files.ts';

/** Work that moves to another worktree is lost to its task. */
export const NO_OWN_WORKTREES = '--disallowedTools=EnterWorktree,ExitWorktree';

export const launcher: Launcher = {
  readsAgentsMd: claudeReadsAgentsMd,
  // Its setting to leave a file out also loses the files that AGENTS.md imports.
  canSkipAgentsMd: false,
  start: ({ promptFile }) => ({
    args: ['--print', NO_OWN_WORKTREES, '--append-system-prompt-file', promptFile],
    hasPrompt: true,
  }),
};
