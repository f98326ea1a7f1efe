// The programs that the board lends its terminal to: the editor, a shell and a client.
import path from 'node:path';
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

const NOT_FOUND = 127;

const WITH_PLUS = /^(g?vim?|nvim|nano|pico|emacs(client)?|micro|kak|joe|mg|gedit|editor)$/;
const LIKE_CODE = /^(code(-insiders)?|codium|cursor|windsurf)$/;

/** How editors are told a line. One that isn't known gets the file alone. */
function placeArguments(name: string, file: string, line: number | null): string[] {
  if (line === null) return [file];
  if (WITH_PLUS.test(name)) return [`+${line}`, file];
  if (LIKE_CODE.test(name)) return ['--goto', `${file}:${line}`];
  return /^(hx|helix|subl|zed)$/.test(name) ? [`${file}:${line}`] : [file];
}

/** An editor with a window of its own returns at once unless told to wait, and its save would reach no task. */
export function editorArguments(command: string, file: string, line: number | null): string[] {
  const [, quoted, bare] = /^\s*(?:["']([^"']+)["']|(\S+))/.exec(command) ?? [];
  const { name } = path.parse(quoted ?? bare ?? '');
  const wait = name === 'gvim' ? ['-f'] : LIKE_CODE.test(name) || /^(subl|zed|mate)$/.test(name) ? ['--wait'] : [];
  return [...(/\s(-[fw]|--wait)\b/.test(command) ? [] : wait), ...placeArguments(name, file, line)];
}

/** As in git, the variable is a shell command, so it may hold arguments and quotes. The file's name is never parsed. */
export async function runEditor(
  file: string,
  line: number | null,
  cancelSignal: AbortSignal,
  cwd = '.',
): Promise<void> {
  const { execa } = await import('execa');
  const isWindows = process.platform === 'win32';
  const command = process.env.VISUAL || process.env.EDITOR || (isWindows ? 'notepad' : 'vi');
  const values = editorArguments(command, file, line);
  const options = { stdio: 'inherit', reject: false, cancelSignal, cwd } as const;
  const { failed, exitCode, signal } = await (isWindows
    ? execa([command, ...values.map((value) => `"${value}"`)].join(' '), { ...options, shell: true })
    : execa('sh', ['-c', `${command} "$@"`, command, ...values], options));
  if (!failed) return;
  const what = exitCode === NOT_FOUND ? 'was not found' : `ended with ${signal ?? `status ${exitCode}`}`;
  throw new BoardError('file_error', `The editor "${command}" ${what}.`, 'VISUAL or EDITOR names the one to use.');
}
