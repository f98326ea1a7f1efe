import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';
import { modelFlag } from '../launch.ts';

export const driver: Driver = acpDriver({
  command: ({ model }) => ['copilot', '--acp', ...modelFlag(model)],
  addsUpTokens: true,
  errorMessage: /Error: .*$/s,
  reportsCost: false,
  takeoverCommand: (conversationId) => ['copilot', `--resume=${conversationId}`],
});
