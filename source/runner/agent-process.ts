import { once } from 'node:events';
import { execa } from 'execa';
import type { Launch } from '../clients/launch.ts';
import type { Try } from '../model/rules/tries.ts';
import { endProcessTree } from './process-tree.ts';
import { startError } from './program.ts';

export type ProcessOptions = {
  folder: string;
  env: Record<string, string>;
  /** Where the agent's stdout goes. */
  output: NodeJS.WriteStream;
  timeoutSeconds: number | undefined;
  signal: AbortSignal;
};

export type Exit = Pick<Try, 'ending' | 'isCleanExit'>;

/** Returns when the agent and everything that it started have ended. */
export async function runAgent({ file, args, input }: Launch, options: ProcessOptions): Promise<Exit> {
  const { folder, env, output, timeoutSeconds, signal } = options;
  const agent = execa(file, args, {
    cwd: folder,
    env,
    input,
    stdout: output,
    stderr: 'inherit',
    // In a process group of its own, its children can be ended with it.
    detached: process.platform !== 'win32',
    reject: false,
  });
  if (agent.pid === undefined) throw startError(file, (await agent).code);

  const limits = timeoutSeconds === undefined ? [] : [AbortSignal.timeout(timeoutSeconds * 1000)];
  const hasExited = await once(agent, 'exit', { signal: AbortSignal.any([signal, ...limits]) }).then(
    () => true,
    () => false,
  );
  await endProcessTree(agent.pid, !hasExited);
  const { exitCode, signal: killedBy } = await agent;
  if (!hasExited && limits[0]?.aborted)
    return { ending: `was stopped at its limit of ${timeoutSeconds} s`, isCleanExit: false };
  return {
    ending: killedBy ? `was ended by ${killedBy}` : `exited with code ${exitCode}`,
    isCleanExit: exitCode === 0,
  };
}
