import type { Flag } from '../../cli/flags.ts';
import type { SandboxSettings } from '../../model/team/sandbox.ts';

export const SANDBOX = {
  isNegatable: true,
  help: 'Confine the check, the setup and hooks. On by default for work by --agent or --acp',
} satisfies Flag;

export function sandboxFlagOf({ flags }: { flags: { sandbox: boolean | undefined } }): SandboxSettings['sandboxFlag'] {
  return flags.sandbox === undefined ? undefined : { isOn: flags.sandbox, at: Date.now() };
}
