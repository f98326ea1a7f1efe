import { execa } from 'execa';

const FROM_KEYS = ['SIGINT', 'SIGQUIT'] as const;
const PASSED_ON = ['SIGTERM', 'SIGHUP'] as const;

/** Gives a program the terminal, and returns when it has ended. Meanwhile no signal that can be caught ends this process. */
export async function runInForeground(
  file: string,
  args: string[],
  { folder, env, output }: { folder: string; env: Record<string, string>; output: NodeJS.WriteStream },
): Promise<void> {
  const child = execa(file, args, {
    cwd: folder,
    env,
    stdio: ['inherit', output, 'inherit'],
    reject: false,
    cleanup: false,
  });
  // The terminal sends the program those from keys itself.
  const onSignal = (signal: NodeJS.Signals): void =>
    void (PASSED_ON.some((each) => each === signal) && child.kill(signal));
  for (const signal of [...FROM_KEYS, ...PASSED_ON]) process.on(signal, onSignal);
  await child;
  for (const signal of [...FROM_KEYS, ...PASSED_ON]) process.off(signal, onSignal);
}
