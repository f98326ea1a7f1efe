import { BoardError } from '../model/errors.ts';
import { runDirectly } from '../processes/run-directly.ts';
import { shorten } from '../text/length.ts';

/** `indexFile` stands in for the repository's index. `config` has settings like `core.name=value` for this call. */
type GitOptions = { input?: string | Buffer; config?: string[]; indexFile?: string | undefined };
type GitResult = { isOk: boolean; isInstalled: boolean; stdout: Buffer; complaint: string };

// Git sets these for its hooks and aliases. They would point a call in the board's folder at the wrong place.
export const INHERITED = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_PREFIX: undefined,
};

let start: typeof runDirectly = runDirectly;

/** For a process that calls git often, and never with a need for the terminal. */
export function startGitWith(starter: typeof runDirectly): void {
  start = starter;
}

export async function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<GitResult> {
  const settings = (options.config ?? []).flatMap((setting) => ['-c', setting]);
  const env = { ...INHERITED, GIT_INDEX_FILE: options.indexFile };
  const { isOk, isInstalled, stdout, stderr } = await start(['git', ...settings, ...args], {
    folder: cwd,
    env,
    input: options.input,
  });
  return { isOk, isInstalled, stdout, complaint: isOk ? '' : shorten(stderr.trim() || `${stdout}`.trim(), 4000) };
}

export function gitError(message: string, reason: string): BoardError {
  return new BoardError('git_failed', message, reason);
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<Buffer> {
  const { isOk, stdout, complaint } = await runGit(cwd, args, options);
  if (isOk) return stdout;
  throw gitError(`git ${args[0]} failed: ${complaint}`, 'Mend what git names, then try again.');
}

/** The records of a command that was given `-z`. */
export async function gitRecords(cwd: string, args: string[], options?: GitOptions): Promise<string[]> {
  return `${await git(cwd, args, options)}`.split('\0').filter(Boolean);
}

/** For questions that git answers with a failure when there is no such thing. */
export async function askGit(cwd: string, args: string[]): Promise<string | undefined> {
  const { isOk, stdout } = await runGit(cwd, args);
  return isOk ? `${stdout}`.trim() : undefined;
}
