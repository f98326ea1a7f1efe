// Runs a check, a setup or a commit with its hooks: for a limited time, and keeping only the end of what it prints.
import { printedText } from '../text/printed.ts';
import { type Exit, type GuardOptions, startGuarded } from './guarded.ts';

export type CommandOptions = Omit<GuardOptions, 'output'> & {
  timeoutSeconds: number;
  input?: string;
  /** Ends the command, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Gets the start of the output as it comes, and the end of a long one afterwards. */
  onOutput?: ((text: string) => void) | undefined;
};

export type CommandResult = Exit & { seconds: number; tail: string };

const LIVE_LENGTH = 256 * 1024;
const TAIL_LENGTH = 8 * 1024;

export async function runCommand(file: string, args: string[], options: CommandOptions): Promise<CommandResult> {
  const { timeoutSeconds, input, signal, onOutput } = options;
  signal?.throwIfAborted();
  const startedAt = performance.now();
  const child = await startGuarded(file, args, options);
  let length = 0;
  let unsent = 0;
  let tail = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (chunk: string) => {
      if (length < LIVE_LENGTH) onOutput?.(chunk);
      else unsent += chunk.length;
      length += chunk.length;
      tail = (tail + chunk.slice(-TAIL_LENGTH)).slice(-TAIL_LENGTH);
    });
  }
  child.stdin.end(input);

  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    void child.end();
  }, timeoutSeconds * 1000);
  signal?.addEventListener('abort', child.end);
  if (signal?.aborted) void child.end();
  const exit = await child.exited;
  clearTimeout(timer);
  signal?.removeEventListener('abort', child.end);
  signal?.throwIfAborted();

  if (unsent > 0) onOutput?.(unsent > tail.length ? `\n[…]\n${tail}` : tail.slice(-unsent));
  const late = { ending: `was stopped at its limit of ${timeoutSeconds} s`, isCleanExit: false, exitCode: null };
  const seconds = Math.round((performance.now() - startedAt) / 100) / 10;
  return { ...(isLate ? late : exit), seconds, tail: printedText(tail).trimEnd() };
}

export function runInShell(command: string, options: CommandOptions): Promise<CommandResult> {
  // With /s, cmd drops the outer quotes and takes the rest as it is. It knows no backslash before a quote.
  if (process.platform === 'win32')
    return runCommand('cmd.exe', ['/d', '/s', '/c', `"${command}"`], { ...options, isVerbatim: true });
  return runCommand('/bin/sh', ['-c', command], options);
}
