import { parse } from 'jsonc-parser/lib/esm/main.js';
import { acpDriver } from '../acp/driver.ts';
import type { Assignment, Driver } from '../driver.ts';

/** Its plan mode only asks the model not to write. The last rule that matches wins, and the user's own may follow `*`. */
const READ_ONLY = {
  '*': 'deny',
  edit: 'deny',
  bash: 'deny',
  task: 'deny',
  read: 'allow',
  grep: 'allow',
  glob: 'allow',
};

/** By default OpenCode runs any command unasked, and it has no sandbox. So its shell is one that agboard confines. */
function variables({ access, sandbox }: Assignment): Record<string, string> {
  if (access === 'read') return { OPENCODE_PERMISSION: JSON.stringify(READ_ONLY) };
  if (!sandbox?.writeShell) return {};
  // The person's own settings in this variable may hold a provider's key.
  const shell = sandbox.writeShell(['OPENCODE_CONFIG_CONTENT']);
  return { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...parse(process.env.OPENCODE_CONFIG_CONTENT ?? ''), shell }) };
}

export const driver: Driver = acpDriver({
  command: () => ['opencode', 'acp'],
  variables,
  isConfined: true,
  // Its server has no flag for the model.
  modelOption: 'model',
  miscountsTokens: true,
  reportsCost: true,
  takeoverCommand: (conversationId) => ['opencode', '--session', conversationId],
});
