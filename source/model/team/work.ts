// What this machine knows about work on tasks. None of it is in the board's files.

export const LAND_MODES = ['review', 'auto', 'pr'] as const;
export type LandMode = (typeof LAND_MODES)[number];

export const PHASES = ['starting', 'setup', 'working', 'checking', 'landing'] as const;
export type Phase = (typeof PHASES)[number];

export const NO_CHECK = 'No check is set, so nothing is tested. `agboard project set check COMMAND` sets one.';

export const WORK_DEFAULTS = { tries: 2, checkTimeoutSeconds: 1800 } as const;

/** `log` is the end of what the command printed. */
export type CheckResult = { command: string; ok: boolean; exitCode: number | null; seconds: number; log: string };

/** Why work can't land. `summary` goes on the board, so only `detail` may hold output or a path of this machine. */
export type Setback = { kind: 'check_failed' | 'conflict' | 'submodule'; summary: string; detail: string };

/** Null stands for what the client doesn't report. */
export type Usage = { inputTokens: number | null; outputTokens: number | null; costUsd: number | null };

/** What the person typed for a task's work. A command that is missing here comes from the board. */
export type WorkSettings = {
  check?: string | undefined;
  setup?: string | undefined;
  checkTimeoutSeconds?: number | undefined;
  tries?: number | undefined;
  /** A landing counts once the target's upstream has accepted it. */
  isPushed?: true | undefined;
};

/** A task's pull request, from before it is pushed. */
export type Offer = {
  repository: { owner: string; repo: string; host?: string };
  /** On the remote, and the commit that was last pushed to it. */
  branch: string;
  pushed?: string;
  /** The last of other people's commits on that branch that was merged into the work. */
  merged?: string;
  number?: number;
  title?: string;
  /** The submission that the pull request holds. */
  submittedAt?: string | null | undefined;
  /** It was closed without merging, and the person has been asked. */
  isClosed?: boolean;
  /** Why GitHub could not be asked about it. */
  trouble?: string | undefined;
};

/** One task's branch and worktree. Each step is noted before it is taken, so that a later process can finish it. */
export type WorkRecord = WorkSettings & {
  uid: string;
  /** As it was last seen. A merge may have renumbered the task since. */
  taskId: number;
  startedBy: 'runner' | 'hand';
  branch: string;
  worktree: string;
  /** The top of the user's checkout, and the folder in it from which the work was started. */
  checkout: string;
  subfolder: string;
  /** Where the repository keeps the board. */
  boardPath: string;
  into: string;
  /** The work follows this remote's `into`, and not the local one. */
  remote?: string | undefined;
  /** Landing it means a pull request. */
  isForPullRequest?: boolean;
  offer?: Offer | undefined;
  /** The commit of `into` that the work was last brought up to. */
  base: string;
  /** When the setup ended, in milliseconds. */
  preparedAt?: number | undefined;
  /** Stays the same from try to try where it can, since the setup may have written it into a file. */
  port?: number;
  copiedFiles: string[];
  /** The hash of each file that the setup made and git doesn't ignore. */
  setupFiles: Record<string, string>;
  /** HEAD is off the branch, for the commit that lands. The worktree must hold this tree when it goes back. */
  detachedTree?: string | undefined;
  /** The last commit that passed, with the submission that it was checked for and what the worktree held then. */
  checked?:
    | {
        commit: string;
        tree?: string;
        parent: string;
        message: string;
        submittedAt: string | null;
        checks: CheckResult[];
      }
    | undefined;
  setback?: Setback | undefined;
  /** Why the last landing had to wait. */
  blocked?: string | undefined;
  /** The commit that the target is about to be moved to. */
  landing?: string | undefined;
  /** All the work is landed or saved. */
  isRemoving?: boolean;
  conversation?: Conversation | undefined;
};

export type Conversation = {
  client: string;
  /** The one that was asked for, if any. */
  model?: string | undefined;
  id: string;
  used: Usage;
  /** How much of the task's history the agent has been told. */
  historyLength: number;
  /** The marks of the later comments that reached it while it worked. */
  heardComments?: number[];
};

export const LOG_SOURCES = ['agent', 'check', 'setup', 'runner'] as const;
export const LOG_KINDS = ['message', 'tool', 'output'] as const;

/** An `output` is a piece of a stream, with its own line ends. The other kinds are whole. */
export type LogEntry = {
  at: string;
  source: (typeof LOG_SOURCES)[number];
  kind: (typeof LOG_KINDS)[number];
  text: string;
};

/** `patterns`, such as `npx ava *`, are what the person may allow for good in place of the exact command. */
export type PermissionRequest = { id: string; tool: string; text: string; patterns?: string[] };

/** An agent, or the setup, check or landing that goes with it. */
export type AgentRow = {
  taskId: number;
  title: string;
  name: string;
  client: string | null;
  /** The one that was asked for, or else the one that the client says it uses. */
  model: string | null;
  phase: Phase;
  pid: number | null;
  startedAt: string;
  lastOutputAt: string | null;
  worktree: string | null;
  activity: string | null;
  permission: PermissionRequest | null;
  usage: Usage;
};

const PAUSE_CAUSES = {
  failures: 'keeps failing at once',
  limit: 'has met a usage limit',
  login: 'is not logged in',
  billing: 'has a billing problem',
};

/** A client that gets no new task for now. `output` is the last that it, or a failing setup, printed. */
export type Pause = {
  client: string | null;
  cause: keyof typeof PAUSE_CAUSES;
  until: string;
  output: string;
  isSetup?: boolean;
};

export const pausedName = ({ client, isSetup }: Pause): string => (isSetup ? 'The setup' : (client ?? 'The agent'));

export function describePause(pause: Pause): string {
  return `${pausedName(pause)} ${PAUSE_CAUSES[pause.cause]}`;
}

export type RunnerStatus = {
  id: string;
  pid: number;
  name: string;
  startedAt: string;
  /** Null for a runner that works in its own folder, without worktrees. */
  jobs: number | null;
  /** As `--agent` names them. */
  clients?: string[];
  /** By the person: what has started goes on, and nothing more starts. */
  isPaused: boolean;
  /** Set if it works on that task alone. */
  onlyTaskId: number | null;
  /** What holds up the work just now, or has lately gone wrong. */
  notices: string[];
  pauses: Pause[];
  agents: AgentRow[];
};

export type RunnerRequest =
  | { kind: 'stop' }
  | { kind: 'stop-task'; taskId: number }
  | { kind: 'jobs'; jobs: number }
  | { kind: 'pause'; isPaused: boolean }
  | {
      kind: 'permission';
      id: string;
      isAllowed: boolean;
      isAlways?: boolean | undefined;
      pattern?: string | undefined;
      reason?: string | undefined;
    };

export type Overlap = { taskId: number; paths: string[] };

/** `all` has the paths that each unlanded task changes. */
export function overlapsOf(taskId: number, paths: string[], all: Overlap[]): Overlap[] {
  const own = new Set(paths);
  return all.flatMap((other) => {
    const shared = other.paths.filter((path) => own.has(path));
    return other.taskId !== taskId && shared.length > 0 ? { taskId: other.taskId, paths: shared } : [];
  });
}

/** Its pull request has the work as it was submitted, so only GitHub's outcome is awaited. */
export function isOffered({ offer }: WorkRecord, { submittedAt }: { submittedAt: string | null }): boolean {
  return submittedAt !== null && offer?.submittedAt === submittedAt;
}
