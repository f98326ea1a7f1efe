// Which task the runner takes next, with which client, and under what name.
import type { RunnableClient } from '../clients/client.ts';
import type { Board } from '../model/board.ts';
import { isPassing, toBoardError } from '../model/errors.ts';
import { matchingTasks } from '../model/filter.ts';
import { openTasks } from '../model/order.ts';
import { isReady, type TaskLookup } from '../model/readiness.ts';
import { isOpen, type TaskSummary } from '../model/summary.ts';
import { agentsFor } from '../model/team/agent-choice.ts';
import { type Local, NOTHING_LOCAL, soundWork, stageOf } from '../model/work/stage.ts';
import { isUnjudged, mayLand, submittedNow, type WorkRecord } from '../model/work/state.ts';
import { stackUnder } from '../operations/landing/ahead.ts';
import { Arrivals } from '../operations/landing/arrivals.ts';
import { finishIfForgotten } from '../operations/landing/finish.ts';
import { refuseUnanswered, requireSandbox } from '../operations/sandbox/choice.ts';
import type { Session } from '../operations/session.ts';
import { typedSettings } from '../operations/team/start.ts';
import { requireTrustedTask } from '../operations/trust/commands.ts';
import { findTask, ownUid, readByUid, recordOf, unlandedRecords } from '../operations/workspace/by-uid.ts';
import { tryTaskLock, type WorkLock } from '../operations/workspace/held-work.ts';
import { Job } from './jobs/job.ts';
import { reviewerFor } from './jobs/review-job.ts';
import type { RunState } from './run-state.ts';

/** In a team, the job comes with the task's lock. */
export type Taken = { job: Job; lock: WorkLock | undefined };

/** What the runner has room for just now. */
export type Room = { forCheck: () => boolean; forAgent: () => boolean; forNewWork: boolean };

const LOOK_AGAIN_MS = 500;
const BLOCKED_RETRY_MS = 2000;
const MOST_REMOTE_RETRY_MS = 60_000;

export class Queue {
  /** Something that the board's files don't show may make a task available, so look again soon. */
  isWaiting = false;
  private readonly names = new Map<string, string>();
  private readonly passedOver = new Map<number, number>();

  private readonly holdUps = new Map<number, number>();

  private readonly arrivals: Arrivals | undefined;

  constructor(private readonly run: RunState) {
    const { session, plan } = run;
    this.arrivals = plan && new Arrivals(session.root, plan.target, plan.settings.isPushed ?? false);
  }

  passOver(taskId: number, milliseconds: number): void {
    this.passedOver.set(taskId, Date.now() + milliseconds);
  }

  /** After a landing that had to wait. A server that refuses is asked less and less often. */
  holdUp(taskId: number): void {
    const { target, settings } = this.run.plan ?? {};
    const count = target?.isForPullRequest || settings?.isPushed ? (this.holdUps.get(taskId) ?? 0) : 0;
    this.holdUps.set(taskId, count + 1);
    this.passOver(taskId, Math.min(BLOCKED_RETRY_MS * 2 ** count, MOST_REMOTE_RETRY_MS));
  }

  /** Work that waits for its check comes first, then this runner's own claims, then the order of the board. */
  async *available(board: Board, room: Room): AsyncGenerator<Taken> {
    const { plan, options } = this.run;
    this.isWaiting = false;
    const tasks = matchingTasks(this.ownTasks(board), options.filter ?? {}, board);
    const local = plan ? { ...NOTHING_LOCAL, records: unlandedRecords(board) } : NOTHING_LOCAL;
    const submitted = tasks.filter((task) => this.needsRunner(task, board, local));
    const ahead = this.withoutSoundWork(board, local);
    const ready = tasks.filter((task) => {
      // A planner needs its client's protocol, which the words after `--` of a runner without worktrees may not suit.
      if (task.plan) return (plan || options.onlyTask) && isReady({ ...task, plan: null }, board, this.knownName(task));
      const isAhead = task.branch ? local.records.get(task.id)?.isAhead : plan?.isAhead;
      return isReady(task, isAhead ? ahead : board, this.knownName(task)) && (task.branch ? plan : room.forNewWork);
    });
    const isExcused = ({ id }: TaskSummary): boolean => this.run.allBreakers.some((breaker) => breaker.hasExcused(id));
    const rank = (task: TaskSummary): number => (isExcused(task) ? 2 : task.claimedBy ? 0 : 1);
    for (const task of [...submitted, ...ready.sort((left, right) => rank(left) - rank(right))]) {
      if (!(task.submittedAt ? room.forCheck() : room.forAgent())) continue;
      const taken = await this.take(task, board).catch((thrown: unknown) => {
        if (isPassing(thrown)) throw thrown;
        if (this.run.signal.aborted) return undefined;
        const error = toBoardError(thrown);
        this.run.tell('waiting', `Task ${task.id} waits. ${error.message} ${error.reason}`);
        this.passOver(task.id, LOOK_AGAIN_MS);
        this.isWaiting = true;
        return undefined;
      });
      if (taken) yield taken;
    }
  }

  /** The tasks that `--ahead` would start, or go on to. */
  behindReview(board: Board): TaskSummary[] {
    const ahead = this.withoutSoundWork(board, { ...NOTHING_LOCAL, records: unlandedRecords(board) });
    return matchingTasks(this.ownTasks(board), this.run.options.filter ?? {}, board).filter(
      (task) => isReady(task, ahead) && !isReady(task, board),
    );
  }

  /** The board as it would be if all the work that may be built on had landed. */
  private withoutSoundWork(board: Board, local: Local): TaskLookup {
    const soundOf = soundWork(board, local);
    const isBusy = (id: number): boolean => [...this.run.jobs].some(({ key }) => key.taskId === id);
    const sound = [...local.records].filter(
      ([id, { into }]) => into === this.run.plan?.target.into && soundOf(id) && !isBusy(id),
    );
    if (sound.length === 0) return board;
    const open = new Map(board.open);
    const unlanded = new Set(board.unlanded);
    for (const [id] of sound) if (open.delete(id)) unlanded.delete(id);
    return { open, unlanded, unreadable: board.unreadable };
  }

  /** Submitted work that has yet to be checked or reviewed, or that this runner may land. */
  private needsRunner(task: TaskSummary, board: Board, local: Local): boolean {
    const record = local.records.get(task.id);
    if (!record || !task.submittedAt || task.isDraft) return false;
    const { state } = record;
    const stage = stageOf(task, board, local);
    if (stage === 'unchecked' || (stage === 'blocked' && !submittedNow(state, task)?.candidate)) return true;
    const reviewer = reviewerFor(this.run, record);
    if (reviewer !== undefined && ['review', 'queued', 'blocked'].includes(stage) && isUnjudged(state, task)) {
      if (!this.run.breakerOf(reviewer).pause) return true;
      this.isWaiting = true;
      return false;
    }
    const asItWouldBe = { ...state, accepted: this.run.options.team?.accepted };
    if (!mayLand(asItWouldBe, task, this.run.landing)) return false;
    // In review, it has waited for a concern that this runner accepts.
    return stage === 'queued' || stage === 'blocked' || stage === 'review';
  }

  /** The one task that this runner was started for is Done, or taken from agents. */
  isThrough(board: Board): boolean {
    const { onlyTask } = this.run.options;
    if (!onlyTask || board.unreadable.has(onlyTask.taskId)) return false;
    return !this.ownTasks(board).some((task) => task.assignee === 'ai' && !task.isDraft);
  }

  private ownTasks(board: Board): TaskSummary[] {
    const { onlyTask } = this.run.options;
    if (!onlyTask) return openTasks(board);
    const task = findTask(board, onlyTask);
    return task && isOpen(task) ? [task] : [];
  }

  ownClaims(board: Board): TaskSummary[] {
    return [...board.open.values()].filter((task) => task.claimedBy === this.knownName(task));
  }

  private knownName({ uid }: TaskSummary): string | undefined {
    return this.run.plan ? this.names.get(uid ?? '') : this.run.session.actor.name;
  }

  /** In a team, the runner's name and the task's number. A renumbered task's agent keeps its name, so that may be taken. */
  private sessionFor(uid: string | null, taskId: number): Session {
    const { session, plan } = this.run;
    if (!plan || uid === null) return session;
    let name = this.names.get(uid);
    for (let number = taskId; !name; number *= 10) {
      const wanted = `${session.actor.name}-${number}`;
      if (![...this.names.values()].includes(wanted)) name = wanted;
    }
    this.names.set(uid, name);
    return { ...session, actor: { ...session.actor, name } };
  }

  /** The one that the label names, else the one that has the conversation, else the least busy. Undefined if none is free. */
  private clientFor({ labels }: TaskSummary, record: WorkRecord | undefined): RunnableClient | null | undefined {
    const jobsOf = (client: RunnableClient | null): number =>
      [...this.run.jobs].filter(
        (job) => job.hasAgent && job.client?.name === client?.name && job.client?.model === client?.model,
      ).length;
    const suited = agentsFor(this.run.options.clients, labels);
    const free = suited.filter((client) => {
      const { pause, isSuspect } = this.run.breakerOf(client);
      return !pause && !(isSuspect && jobsOf(client) > 0);
    });
    if (free.length < suited.length) this.isWaiting = true;
    const resuming = free.filter((client) => client && client.name === record?.conversation?.client);
    return (
      resuming.find((client) => client?.model === record?.conversation?.model) ??
      resuming[0] ??
      free.sort((left, right) => jobsOf(left) - jobsOf(right))[0]
    );
  }

  private async take(task: TaskSummary, board: Board): Promise<Taken | undefined> {
    const { run } = this;
    const { root } = run.session;
    if ([...run.jobs].some(({ key }) => key.taskId === task.id)) return undefined;
    if ((this.passedOver.get(task.id) ?? 0) > Date.now()) {
      this.isWaiting = true;
      return undefined;
    }
    const record = run.plan && recordOf(root, task);
    if (record ? record.startedBy !== 'runner' : task.branch) return undefined;
    const needsAgent = task.submittedAt === null;
    const client = needsAgent ? this.clientFor(task, record) : null;
    if (client === undefined) return undefined;

    const whole = await readByUid(root, { uid: task.uid, taskId: task.id });
    if (!whole) return undefined;
    await requireTrustedTask(root, whole);
    // A planner runs none of the project's commands.
    if (!task.plan) {
      const settings = { ...record, ...typedSettings(run.plan?.settings ?? {}) };
      refuseUnanswered(root, settings);
      await requireSandbox(root, settings);
    }
    if (!record && run.plan && !task.plan) {
      await this.arrivals?.require(whole, run.signal);
      if (await finishIfForgotten(run.session, run.plan.target, whole)) return undefined;
      if (run.plan.isAhead) await stackUnder(board, whole, run.plan.target);
    }
    const uid = run.plan ? await ownUid(run.session, task) : task.uid;
    const lock = run.plan && uid ? tryTaskLock(root, uid) : undefined;
    if (run.plan && !lock) {
      this.isWaiting = true;
      return undefined;
    }
    return {
      job: new Job(this.sessionFor(uid, task.id), { uid, taskId: task.id }, task.title, client, needsAgent, run.signal),
      lock,
    };
  }
}
