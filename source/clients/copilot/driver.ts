import { acpDriver } from '../acp/driver.ts';
import type { Driver } from '../driver.ts';
import { modelFlag } from '../launch.ts';

const READ_ONLY = ['--available-tools=view,grep,rg,glob', '--deny-tool=write,shell'];

export const driver: Driver = acpDriver({
  command: ({ model, access }) => ['copilot', '--acp', ...modelFlag(model), ...(access === 'read' ? READ_ONLY : [])],
  addsUpTokens: true,
  errorPrefix: 'Error: ',
  reportsCost: false,
  takeoverCommand: (conversationId) => ['copilot', `--resume=${conversationId}`],
});
