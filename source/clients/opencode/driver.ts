import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';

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

export const driver: Driver = acpDriver({
  command: () => ['opencode', 'acp'],
  variables: ({ access }) => ({ ...(access === 'read' && { OPENCODE_PERMISSION: JSON.stringify(READ_ONLY) }) }),
  // Its server has no flag for the model.
  modelOption: 'model',
  miscountsTokens: true,
  reportsCost: true,
  takeoverCommand: (conversationId) => ['opencode', '--session', conversationId],
});
