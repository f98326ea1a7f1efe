// One task that the runner is busy with, as the rest of the runner and other processes see it.

import type { RunnableClient } from '../../clients/client.ts';
import type { Comment, PermissionAnswer } from '../../clients/driver.ts';
import type { TextMarks } from '../../model/summary.ts';
import type { Run } from '../../model/task.ts';
import type { AgentRow } from '../../model/team/work.ts';
import { formatTime } from '../../model/time.ts';
import type { Session } from '../../operations/session.ts';
import type { TaskKey } from '../../operations/workspace/by-uid.ts';

export class Job {
  readonly row: AgentRow;
  readonly signal: AbortSignal;
  /** From the claim until the runner changes the task itself. Meanwhile, losing the task ends the job. */
  isWatched = false;
  isTakenAway = false;
  /** Set while an agent is alive. */
  onComment: ((comment: Comment) => void) | undefined;
  answerPermission: ((answer: PermissionAnswer) => void) | undefined;
  /** The end of what the agent printed. */
  lastOutput = '';
  /** The marks of the comments that are in the agent's briefing or were given to its driver, and of those that it then heard. */
  toldComments = new Set<number>();
  readonly heardComments: number[] = [];
  /** The same for the wording of the task and its plan. */
  toldText: TextMarks | undefined;
  heardText: TextMarks | undefined;
  /** How long the agent ran, once it has. */
  agentSeconds: number | undefined;
  /** Set once a reviewer has run. */
  reviewRun: Run | undefined;
  /** The row as the author left it, since a reviewer then takes it over. */
  authorRow: AgentRow | undefined;
  onHandIn: (() => void) | undefined;
  private isHandedIn = false;
  private readonly controller = new AbortController();

  constructor(
    readonly session: Session,
    readonly key: TaskKey,
    title: string,
    readonly client: RunnableClient | null,
    /** False for a task that was submitted earlier, and needs only its check or its landing. */
    readonly needsAgent: boolean,
    runnerSignal: AbortSignal,
  ) {
    this.signal = AbortSignal.any([runnerSignal, this.controller.signal]);
    this.row = {
      taskId: key.taskId,
      title,
      name: session.actor.name,
      client: client?.name ?? null,
      model: client?.model ?? null,
      phase: needsAgent ? 'starting' : 'checking',
      pid: null,
      startedAt: formatTime(),
      lastOutputAt: null,
      worktree: null,
      activity: null,
      permission: null,
      usage: { inputTokens: null, outputTokens: null, costUsd: null },
    };
  }

  /** It takes up one of the places that `--jobs` gives. A check or a landing does not. */
  get hasAgent(): boolean {
    return this.needsAgent && !this.isHandedIn;
  }

  handIn(): void {
    this.row.phase = 'checking';
    this.authorRow = { ...this.row };
    this.isHandedIn = true;
    this.onHandIn?.();
  }

  takeAway(): void {
    this.isTakenAway = true;
    this.controller.abort();
  }
}

/** The part of a job that a running agent keeps up to date, and through which a person reaches it. */
export type LiveAgent = Pick<
  Job,
  'row' | 'client' | 'signal' | 'onComment' | 'answerPermission' | 'lastOutput' | 'agentSeconds'
>;
