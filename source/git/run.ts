import { BoardError } from '../model/errors.ts';
import { runDirectly } from '../processes/run-directly.ts';
import type { runToTheEnd } from '../processes/shells.ts';
import { shorten } from '../text/length.ts';

type GitOptions = {
  input?: string | Buffer;
  /** Settings like `core.name=value`, for this call. */
  config?: string[];
  /** Stands in for the repository's index. */
  indexFile?: string | undefined;
  /** The descriptor of a lock that must stay held until git has ended. */
  holds?: number | undefined;
};
type GitResult = { isOk: boolean; isInstalled: boolean; stdout: Buffer; complaint: string };

// Git sets these for its hooks and aliases. They would point a call in the board's folder at the wrong place.
export const INHERITED = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_PREFIX: undefined,
};

/** Several worktrees share the repository, and housekeeping started from one would lock the others out. */
export const NO_HOUSEKEEPING = ['gc.auto=0', 'maintenance.auto=false'];

export function gitError(message: string, reason: string): BoardError {
  return new BoardError('git_failed', message, reason);
}

type Call<Result> = (folder: string, args: string[], options?: GitOptions) => Promise<Result>;

type GitCalls = {
  runGit: Call<GitResult>;
  /** Throws `git_failed` unless git succeeds. */
  git: Call<Buffer>;
  /** The records of a command that was given `-z`. */
  gitRecords: Call<string[]>;
  /** For questions that git answers with a failure when there is no such thing. */
  askGit: Call<string | undefined>;
};

/** The one place that starts git. `settingsFor` gives the settings that every call in a folder gets. */
export function gitCalls(
  start: typeof runToTheEnd,
  settingsFor: (folder: string) => Promise<string[]> | string[],
): GitCalls {
  const runGit: GitCalls['runGit'] = async (folder, args, { config = [], indexFile, ...rest } = {}) => {
    const settings = configured([...(await settingsFor(folder)), ...config]);
    const env = { ...INHERITED, GIT_INDEX_FILE: indexFile };
    const { isOk, isInstalled, stdout, stderr } = await start(['git', ...settings, ...args], { folder, env, ...rest });
    return { isOk, isInstalled, stdout, complaint: isOk ? '' : shorten(stderr.trim() || `${stdout}`.trim(), 4000) };
  };
  const git: GitCalls['git'] = async (folder, args, options) => {
    const { isOk, stdout, complaint } = await runGit(folder, args, options);
    if (isOk) return stdout;
    const name = args.find((word) => !word.startsWith('-'));
    throw gitError(`git ${name} failed: ${complaint}`, 'Mend what git names, then try again.');
  };
  return {
    runGit,
    git,
    gitRecords: async (...call) => `${await git(...call)}`.split('\0').filter(Boolean),
    async askGit(...call) {
      const { isOk, stdout } = await runGit(...call);
      return isOk ? `${stdout}`.trim() : undefined;
    },
  };
}

export const configured = (settings: string[]): string[] => settings.flatMap((setting) => ['-c', setting]);

/** With the user's own settings and terminal. */
export const { runGit, git, gitRecords, askGit } = gitCalls(runDirectly, () => []);
