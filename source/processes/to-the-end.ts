import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { GuardOptions } from './guarded.ts';

// The shell holds the lock and collects the output, so that the program meets no closed pipe.
const COLLECT = 'output=$("$@" 2>&1 3>&-); code=$?; printf %s "$output"; exit $code';

/** For a short step that would leave a mess if cut off: it goes on even if this process is interrupted or killed. */
export async function runToTheEnd(
  command: [string, ...string[]],
  { folder, env, holds }: GuardOptions,
): Promise<{ isOk: boolean; output: string }> {
  const isWindows = process.platform === 'win32';
  const [file, ...args] = isWindows ? command : (['/bin/sh', '-c', COLLECT, 'sh', ...command] as const);
  const child = spawn(file, args, {
    cwd: folder,
    env: { ...process.env, ...env },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'pipe', 'pipe', isWindows ? 'ignore' : (holds ?? 'ignore')],
  });
  const streams = [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : ''));
  const [[exitCode], ...outputs] = await Promise.all([once(child, 'exit'), ...streams]);
  return { isOk: exitCode === 0, output: outputs.join('').trim() };
}
