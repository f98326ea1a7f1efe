import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';

export const driver: Driver = acpDriver({
  command: () => ['copilot', '--acp'],
  addsUpTokens: true,
  errorMessage: /Error: .*$/s,
  reportsCost: false,
  takeoverCommand: (conversationId) => ['copilot', `--resume=${conversationId}`],
});
