import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';

export const driver: Driver = acpDriver({
  command: () => ['opencode', 'acp'],
  // Its server has no flag for the model.
  modelOption: 'model',
  miscountsTokens: true,
  reportsCost: true,
  takeoverCommand: (conversationId) => ['opencode', '--session', conversationId],
});
