import { execFile } from 'node:child_process';

/** `env` is added to this process's variables, and undefined removes one. */
export type RunOptions = { folder: string; env?: NodeJS.ProcessEnv | undefined; input?: string | Buffer | undefined };
export type RunResult = { isOk: boolean; isInstalled: boolean; stdout: Buffer; stderr: string };

/** Not through execa, with which each start costs more than twice as much. */
export function runDirectly(
  [file, ...args]: [string, ...string[]],
  { folder, env, input }: RunOptions,
): Promise<RunResult> {
  const options = {
    cwd: folder,
    env: { ...process.env, ...env },
    encoding: 'buffer',
    maxBuffer: 2 ** 30,
    windowsHide: true,
  } as const;
  return new Promise((resolve) => {
    const child = execFile(file, args, options, (error, stdout, stderr) =>
      resolve({ isOk: !error, isInstalled: error?.code !== 'ENOENT', stdout, stderr: `${stderr}` }),
    );
    // A program need not read its input.
    child.stdin?.on('error', () => {}).end(input);
  });
}
