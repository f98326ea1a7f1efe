import path from 'node:path';
import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';
import { untrustedNotice } from '../driving/messages.ts';
import { modelFlag } from '../launch.ts';
import { readOnlyFlag } from './read-only.ts';
import { isTrusted } from './trust.ts';

export const driver: Driver = acpDriver({
  // Its file tools refuse a path outside these folders without asking.
  command: ({ worktree, writableFolders, model, access, promptFile }) => [
    'gemini',
    ...[worktree, ...writableFolders].map((folder) => `--include-directories=${folder}`),
    '--acp',
    ...modelFlag(model),
    ...(access === 'read' ? [readOnlyFlag(promptFile)] : []),
  ],
  variables({ folder, worktree, checkout }, host) {
    const original = path.join(checkout, path.relative(worktree, folder));
    const trusted = isTrusted(original);
    if (!trusted) host.notice(untrustedNotice('Gemini CLI', original, "GEMINI.md and the project's settings"));
    return { GEMINI_CLI_TRUST_WORKSPACE: String(trusted) };
  },
  isTitleCommand: true,
  cancelsOnlyAtRequests: true,
  reportsCost: false,
  takeoverCommand: (conversationId) => ['gemini', '--resume', conversationId],
});
