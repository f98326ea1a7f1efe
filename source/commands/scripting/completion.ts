import { type Call, readValue } from '../../cli/call.ts';
import type { Command, Entry, Reply } from '../../cli/command.ts';
import { safeLine } from '../../text/escape.ts';
import { candidatesFor } from './completion-candidates.ts';
import { SCRIPTS } from './completion-scripts.ts';

export const command: Command = {
  args: 'bash|zsh|fish [WORD…]',
  summary: 'Print the script for tab completion',
  details:
    'It completes commands, flags, tasks, epics, labels, conditions and choices. Put the example for your shell in its start-up file. The script passes the words typed so far, and gets the candidates for the last.',
  examples: [
    'source <(agboard completion bash)',
    'source <(agboard completion zsh)   # after compinit',
    'agboard completion fish | source',
  ],
  output: '{script}, or {candidates} for words',
  schema: ({ z, text }) =>
    z.union([z.object({ script: text }), z.object({ candidates: z.array(z.object({ value: text, help: text })) })]),
  run,
};

async function run(call: Call, commands: Entry[]): Promise<Reply> {
  const script = readValue(call.arg(0), (shell) => SCRIPTS.get(shell), 'shell', 'bash, zsh or fish');
  if (call.args.length === 1) return { json: { script }, text: () => script };
  const candidates = await candidatesFor(commands, call.args.slice(1));
  return {
    json: { candidates },
    text: () => candidates.map(({ value, help }) => `${safeLine(value)}\t${safeLine(help)}`).join('\n'),
  };
}
