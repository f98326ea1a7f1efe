import { constants } from 'node:os';
import { type Call, usageError } from '../../cli/call.ts';
import type { Flag } from '../../cli/flags.ts';
import type { SandboxSettings } from '../../model/team/sandbox.ts';
import type { Progress } from '../../operations/workspace/held-work.ts';
import { printedText } from '../../text/printed.ts';

export const SANDBOX = {
  isNegatable: true,
  help: 'Confine the check, the setup and hooks. On by default for work by --agent or --acp',
} satisfies Flag;

export function sandboxFlagOf({ flags }: { flags: { sandbox: boolean | undefined } }): SandboxSettings['sandboxFlag'] {
  return flags.sandbox === undefined ? undefined : { isOn: flags.sandbox, at: Date.now() };
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

/** The signal's reason is the exit code that a shell expects. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) process.on(name, () => controller.abort(128 + constants.signals[name]));
  // The reader has gone, as in `run 2>&1 | head`. Every agent would fail at its first word.
  process.stderr.on('error', () => controller.abort(128 + constants.signals.SIGPIPE));
  return controller.signal;
}

export function logText({ kind, text }: { kind: string; text: string }): string {
  return kind === 'output' ? printedText(text) : `${printedText(text)}\n`;
}

/** Without --json, what a setup or a check prints goes to stderr as it comes. */
export function shownProgress(call: Call): Progress {
  return call.flags.json ? {} : { onLog: (entry) => void process.stderr.write(logText(entry)) };
}

/** An empty one is most likely a shell variable that was not set, and would pass every check. */
export function commandOf<Name extends string>(
  call: { flags: Record<NoInfer<Name>, string | undefined> },
  flag: Name,
): string | undefined {
  const command = call.flags[flag];
  if (command?.trim() === '') throw usageError(`--${flag} is empty.`, 'Give a shell command, or leave the flag out.');
  return command;
}
