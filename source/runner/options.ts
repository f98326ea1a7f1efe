// What a runner is told, and what it tells. It prints nothing itself, so that a command and the board can both use it.

import type { RunnableClient } from '../clients/client.ts';
import type { TaskFilter } from '../model/filter.ts';
import type { TryOutcome } from '../model/rules/tries.ts';
import type { LandMode, Pause, PermissionRequest, RunnerStatus, Usage, WorkSettings } from '../model/team/work.ts';
import type { Concern, ConcernKind } from '../model/work/concerns.ts';
import type { Template } from '../operations/briefing/prompts.ts';
import type { TaskKey } from '../operations/workspace/by-uid.ts';
import type { Budgets } from './budget.ts';

/** With these, each task gets a worktree, and is checked and landed. */
export type TeamOptions = Omit<WorkSettings, 'tries'> & {
  jobs: number;
  land: LandMode;
  into?: string | undefined;
  isAhead?: boolean | undefined;
  /** `same` stands for each task's own agent or command. */
  reviewer?: RunnableClient | 'same' | undefined;
  accepted?: ConcernKind[] | undefined;
};

export type RunOptions = {
  /** Null stands for the command in `words`. */
  clients: Array<RunnableClient | null>;
  /** The user's words after `--`. */
  words: string[];
  folder: string;
  team?: TeamOptions | undefined;
  filter?: TaskFilter | undefined;
  /** Only this task is taken, and the runner stops once agents have nothing more to do with it. */
  onlyTask?: TaskKey | undefined;
  template?: Template | undefined;
  tries?: number | undefined;
  isOnce?: boolean | undefined;
  idleTimeoutSeconds?: number | undefined;
  taskTimeoutSeconds?: number | undefined;
  budgets?: Budgets | undefined;
  /** Requests for permission are denied at once. */
  deniesRequests?: boolean | undefined;
  /** A shell command that is told of what needs the person. */
  notify?: string | undefined;
  /** The user chose the name, so a later runner can come back to the tasks that this one holds. */
  isNameLasting?: boolean | undefined;
  /** Where the stdout of an agent without a worktree goes. A team's goes to the logs. */
  output?: NodeJS.WriteStream | undefined;
  signal: AbortSignal;
  onEvent: (event: RunEvent) => void;
};

export type Outcome =
  TryOutcome | 'check_failed' | 'conflict' | 'concern' | 'review_failed' | 'limited' | 'unreadable' | 'interrupted';

/** `cause` is a sentence on how the agent or the check ended. `landed` is the commit. `isHeldUp` work can't land just now. */
export type TryReport = {
  taskId: number;
  title: string;
  outcome: Outcome;
  cause?: string;
  landed?: string;
  pullRequest?: string;
  isHeldUp?: boolean;
  /** Those that submitted work waits for the person with. */
  concerns?: Concern[];
  usage?: Usage;
};

export type RunEvent =
  | { kind: 'ready'; name: string; into: string | undefined; isUnchecked: boolean }
  | { kind: 'start'; taskId: number; title: string }
  | ({ kind: 'finish' } & TryReport)
  | { kind: 'permission'; taskId: number; request: PermissionRequest }
  | ({ kind: 'pause' } & Pause)
  /** Something holds up the work, and the runner goes on by itself when that is over. */
  | { kind: 'waiting'; message: string }
  | { kind: 'warning'; message: string }
  | { kind: 'status'; status: RunnerStatus };

export const STOP_CAUSES = [
  'once',
  'idle_timeout',
  'signal',
  'failures',
  'stop',
  'task',
  'budget',
  'target_red',
] as const;

export type RunReport = {
  agent: string;
  stoppedBy: (typeof STOP_CAUSES)[number];
  tries: TryReport[];
  /** Of the tasks that were tried, those that now wait for the person's answer or review. */
  waiting: number[];
};
