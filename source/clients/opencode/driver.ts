import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';

export const driver: Driver = acpDriver({
  command: () => ['opencode', 'acp'],
  miscountsTokens: true,
  reportsCost: true,
  takeoverCommand: (conversationId) => ['opencode', '--session', conversationId],
});
