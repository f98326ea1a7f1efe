import { BoardError } from '../../model/errors.ts';
import { safeLine } from '../../text/escape.ts';

/** With `showsFailure`, what it printed stays on the screen after a failure, until the person has read it. */
export type Program = {
  command: string[];
  folder: string;
  greeting: string;
  variables?: Record<string, string>;
  showsFailure?: boolean;
};

const AWAIT_ENTER =
  'console.log("\\nPress Enter to go back to the board."); require("fs").readSync(0, Buffer.alloc(1024))';

/** Runs an interactive program on the terminal, which the board must have lent out. */
export async function runProgram(
  { command, folder, greeting, variables = {}, showsFailure }: Program,
  signal: AbortSignal,
): Promise<void> {
  const { execa } = await import('execa');
  const [file = '', ...args] = command;
  const options = { stdio: 'inherit', reject: false, cancelSignal: signal } as const;
  process.stdout.write(`${safeLine(greeting)}\n`);
  const result = await execa(file, args, { ...options, cwd: folder, env: variables });
  if (result.code) throw new BoardError('file_error', `${file} could not be started.`, result.originalMessage ?? '');
  if (result.failed && showsFailure && !signal.aborted) await execa(process.execPath, ['-e', AWAIT_ENTER], options);
}
