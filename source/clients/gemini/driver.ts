import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';
import { modelFlag } from '../launch.ts';
import { readOnlyFlag } from './read-only.ts';

export const driver: Driver = acpDriver({
  // Its file tools refuse a path outside these folders without asking.
  command: ({ worktree, writableFolders, model, access, promptFile }) => [
    'gemini',
    ...[worktree, ...writableFolders].map((folder) => `--include-directories=${folder}`),
    '--acp',
    ...modelFlag(model),
    ...(access === 'read' ? [readOnlyFlag(promptFile)] : []),
  ],
  isTitleCommand: true,
  cancelsOnlyAtRequests: true,
  reportsCost: false,
  takeoverCommand: (conversationId) => ['gemini', '--resume', conversationId],
});
