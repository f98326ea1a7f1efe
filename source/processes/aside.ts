import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';

const LIMIT_SECONDS = 60;

/**
 * Starts a shell command that nothing waits for, not even this process's exit. While this process lives, it ends a
 * command that takes too long. `onFailure` gets words that complete "The command …".
 */
export function startAside(
  command: string,
  { folder, input }: { folder: string; input: string },
  onFailure: (ending: string) => void,
): void {
  const isWindows = process.platform === 'win32';
  const child = spawn(command, { shell: true, cwd: folder, detached: !isWindows, stdio: ['pipe', 'ignore', 'ignore'] });
  const timer = setTimeout(() => {
    onFailure(`was stopped at its limit of ${LIMIT_SECONDS} s`);
    if (child.pid) process.kill(isWindows ? child.pid : -child.pid, 'SIGKILL');
  }, LIMIT_SECONDS * 1000).unref();
  child.on('error', ({ message }) => onFailure(`could not be started (${message})`));
  child.on('exit', (exitCode) => {
    clearTimeout(timer);
    if (exitCode) onFailure(`exited with code ${exitCode}`);
  });
  // A command need not read its input.
  child.stdin.on('error', () => {}).end(input);
  (child.stdin as Socket).unref();
  child.unref();
}
