import { type Call, readValue } from '../cli/call.ts';
import type { Reply } from '../cli/command.ts';
import { safeLine } from '../text/escape.ts';
import { candidatesFor } from './completion/candidates.ts';
import { SCRIPTS } from './completion/scripts.ts';

export async function run(call: Call): Promise<Reply> {
  const script = readValue(call.arg(0), (shell) => SCRIPTS.get(shell), 'shell', 'bash, zsh or fish');
  if (call.args.length === 1) return { json: { script }, text: () => script };
  const candidates = await candidatesFor(call, call.args.slice(1));
  return {
    json: { candidates },
    text: () => candidates.map(({ value, help }) => `${safeLine(value)}\t${safeLine(help)}`).join('\n'),
  };
}
