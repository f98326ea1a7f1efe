// What this machine knows about work on tasks. None of it is in the board's files.
import type { SandboxSettings } from './sandbox.ts';

export const LAND_MODES = ['review', 'auto', 'pr'] as const;
export type LandMode = (typeof LAND_MODES)[number];

export const PHASES = ['starting', 'setup', 'working', 'checking', 'reviewing', 'landing'] as const;
export type Phase = (typeof PHASES)[number];

export const NO_CHECK = 'No check is set, so nothing is tested. `agboard project set check COMMAND` sets one.';

export const WORK_DEFAULTS = { tries: 2, checks: 1, checkTimeoutSeconds: 1800 } as const;

/** What tells a program which task it works for, and the first of that task's ports. */
export const taskVariables = (taskId: number, port: number | undefined): Record<string, string> => ({
  AGBOARD_TASK: String(taskId),
  ...(port && { AGBOARD_PORT: String(port) }),
});

/** `log` is the end of what the command printed. */
export type CheckResult = { command: string; ok: boolean; exitCode: number | null; seconds: number; log: string };

/** Null stands for what the client doesn't report. */
export type Usage = { inputTokens: number | null; outputTokens: number | null; costUsd: number | null };

/** What the person typed for a task's work. A command that is missing here comes from the board. */
export type WorkSettings = SandboxSettings & {
  check?: string | undefined;
  setup?: string | undefined;
  checkTimeoutSeconds?: number | undefined;
  tries?: number | undefined;
  /** How many checks may run at once. */
  checks?: number | undefined;
  /** A landing counts once the target's upstream has accepted it. */
  isPushed?: true | undefined;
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
  /** The wording of the task and its plan that last reached it. */
  heardText?: { task: number; plan: number } | undefined;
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
  /** The runner made its name up, so no other agent has it. */
  isNameUnique?: boolean;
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
