// The runner's loop: keep as many jobs going as are allowed, until there is a reason to stop.

import { randomBytes } from 'node:crypto';
import { TemplateError } from '../agents/prompt/render.ts';
import { isPassing, toBoardError } from '../model/errors.ts';
import { agentText } from '../model/team/agent-choice.ts';
import type { RunnerRequest, RunnerStatus } from '../model/team/work.ts';
import { formatTime } from '../model/time.ts';
import { handOutObstacle } from '../operations/claims/paused-checkout.ts';
import { releaseOwn } from '../operations/claims/tries.ts';
import { requireWholeBoard, type StoredBoard } from '../operations/recovery/rewound-board.ts';
import { syncIfSynced } from '../operations/sync/sync.ts';
import { Housekeeper } from '../operations/team/housekeeper.ts';
import { COULD_NOT_GO_ON, freeStranded, joinRunners, type Presence } from '../operations/team/presence.ts';
import { followBoard, readBoard } from '../operations/waits/follow.ts';
import { refuseHiddenWork } from '../operations/waits/waits.ts';
import { readByUid } from '../operations/workspace/by-uid.ts';
import { CheckoutError } from '../operations/workspace/worktree.ts';
import { plural } from '../text/numbers.ts';
import { beginJob, doJob } from './jobs/do-job.ts';
import type { Job } from './jobs/job.ts';
import { takeAnswer } from './jobs/permissions.ts';
import { JobWatcher } from './jobs/watch-jobs.ts';
import type { Outcome, RunReport, TryReport } from './options.ts';
import { Queue, type Taken } from './queue.ts';
import type { RunState } from './run-state.ts';
import { TargetWatch } from './target-watch.ts';

const TICK_MS = 200;
/** Long enough for the agent to end, and for whoever asked for that to take the task's lock. */
const AFTER_STOP_MS = 6000;
const AFTER_TROUBLE_MS = 60_000;
const STILL_HELD: Outcome[] = ['pending', 'answered', 'unreadable', 'interrupted'];

export class Scheduler {
  private readonly status: RunnerStatus;
  private readonly presence: Presence;
  private readonly queue: Queue;
  private readonly housekeeper: Housekeeper;
  private readonly watcher: JobWatcher;
  private readonly target: TargetWatch;
  private readonly running = new Set<Promise<void>>();
  /** The jobs whose claims this runner may still hold, by name and task. */
  private readonly claims = new Map<string, Job>();
  private readonly tries: TryReport[] = [];
  /** Undefined when it must be read afresh. */
  private board: StoredBoard | undefined;
  private hasNews = true;
  private hasStartedAgent = false;
  private published = '';
  private busyAt = Date.now();
  private syncedFor = 0;
  private failure: { error: unknown } | undefined;
  private wake = (): void => {};

  constructor(private readonly run: RunState) {
    const { session, options } = run;
    const id = randomBytes(6).toString('hex');
    const facts = { id, pid: process.pid, name: session.actor.name, startedAt: formatTime() };
    const scope = { jobs: options.team?.jobs ?? null, onlyTaskId: options.onlyTask?.taskId ?? null };
    const clients = options.clients.flatMap((client) => (client ? agentText(client) : []));
    const isNameUnique = !options.isNameLasting;
    this.status = { ...facts, ...scope, isNameUnique, clients, isPaused: false, notices: [], pauses: [], agents: [] };
    this.presence = joinRunners(session.root, id);
    this.queue = new Queue(run);
    this.watcher = new JobWatcher(run);
    this.target = new TargetWatch(run);
    this.housekeeper = new Housekeeper(session, run.plan?.target.checkout);
  }

  async work(): Promise<RunReport> {
    const { run } = this;
    const onBoard = (board: StoredBoard | undefined): void => {
      this.board = board;
      this.hasNews = true;
      this.wake();
    };
    const stopFollowing = followBoard(run.session.root, { onBoard, onError: () => onBoard(undefined) });
    const ticker = setInterval(() => this.tick(), TICK_MS);
    run.signal.addEventListener('abort', () => this.wake());
    this.publish();
    const stoppedBy = await this.loop().catch((error: unknown) => this.fail(error));
    run.stop();
    await Promise.all(this.running);
    clearInterval(ticker);
    stopFollowing();
    await this.target.close();
    const isReleased = await this.releaseClaims(stoppedBy);
    await syncIfSynced(run.session.root);
    this.presence.leave(!isReleased);
    if (this.failure || !stoppedBy) throw this.failure?.error;
    return { agent: run.session.actor.name, stoppedBy, tries: this.tries, waiting: await this.waitingTasks() };
  }

  private async waitingTasks(): Promise<number[]> {
    const board = await readBoard(this.run.session.root).catch(() => undefined);
    const behind = board && this.run.plan && !this.run.plan.isAhead ? this.queue.behindReview(board).length : 0;
    if (behind > 0)
      this.run.tell(
        'warning',
        `${plural(behind, 'more task')} can start once you have reviewed. With --ahead, the team goes on without waiting for that.`,
      );
    return [...new Set(this.tries.map(({ taskId }) => taskId))].filter((id) => {
      const task = board?.open.get(id);
      return task && (task.submittedAt !== null || task.agentStatus === 'pending');
    });
  }

  private async loop(): Promise<RunReport['stoppedBy']> {
    const { signal, options, jobs } = this.run;
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        this.wake = resolve;
      });
      if (options.isOnce && this.hasStartedAgent && jobs.size === 0) return 'once';
      if (this.run.budget.isSpent && jobs.size === 0) return 'budget';
      await this.startJobs().catch((error: unknown) => {
        if (!isPassing(error)) throw error;
        this.run.waitForBoard(error);
        this.board = undefined;
      });
      if (jobs.size === 0 && this.board && this.queue.isThrough(this.board)) return 'task';
      const isIdle =
        jobs.size === 0 && !this.status.isPaused && !this.housekeeper.isAwaitingKilled && !this.target.checking;
      if (isIdle && Date.now() - this.busyAt >= (options.idleTimeoutSeconds ?? Number.POSITIVE_INFINITY) * 1000) {
        if (this.run.allBreakers.some(({ pause }) => pause && pause.cause !== 'limit')) return 'failures';
        if (this.target.red) return 'target_red';
        // Another machine may have added work, or finished a dependency, since the last fetch.
        if (this.syncedFor !== this.busyAt && (await syncIfSynced(this.run.session.root))) {
          this.syncedFor = this.busyAt;
          this.board = undefined;
          continue;
        }
        refuseHiddenWork(await readBoard(this.run.session.root), this.status.name);
        return 'idle_timeout';
      }
      await woken;
    }
    return options.signal.aborted ? 'signal' : 'stop';
  }

  private hasRoom(isForAgent: boolean): boolean {
    const { options, jobs, signal, budget, plan } = this.run;
    if (budget.isSpent) return false;
    const busy = [...jobs].filter((job) => job.hasAgent === isForAgent).length;
    // One more than can be checked keeps the line fed.
    const most = isForAgent ? (this.status.jobs ?? 1) : (plan?.settings.checks ?? -1) + 1;
    const isOnceTaken = options.isOnce && (this.hasStartedAgent || jobs.size > 0);
    return busy < most && !this.status.isPaused && !isOnceTaken && !signal.aborted;
  }

  private async startJobs(): Promise<void> {
    const { root } = this.run.session;
    this.target.requireSameProject(this.board);
    const obstacle = await handOutObstacle(root);
    if (obstacle) return this.run.tell('waiting', obstacle);
    const wasRed = this.target.red !== undefined;
    await this.target.look();
    if (wasRed && !this.target.red) [this.hasNews, this.busyAt] = [true, Date.now()];
    // The tasks that this frees must be seen before the runner can find itself idle.
    if (this.housekeeper.isAwaitingKilled) this.board = undefined;
    for (const report of await this.housekeeper.tidy(this.board)) this.report({ ...report, outcome: 'done' });
    if (this.housekeeper.hasChangedBoard) [this.board, this.housekeeper.hasChangedBoard] = [undefined, false];
    if (this.board && !this.hasNews && !this.queue.isWaiting) return;
    this.hasNews = false;
    const board = this.board ?? (await readBoard(root));
    this.board ??= board;
    this.target.requireSameProject(board);
    await requireWholeBoard(this.run.session, board);
    if (this.run.plan) await freeStranded(this.run.session, this.status, this.queue.ownClaims(board));
    const forNewWork = !this.target.red || this.run.options.onlyTask !== undefined;
    const room = { forAgent: () => this.hasRoom(true), forCheck: () => this.hasRoom(false), forNewWork };
    for await (const taken of this.queue.available(board, room)) {
      taken.job.onHandIn = () => {
        this.hasNews = true;
        this.wake();
      };
      this.run.jobs.add(taken.job);
      this.publish();
      const running = this.runJob(taken).finally(() => this.running.delete(running));
      this.running.add(running);
    }
  }

  private async runJob(taken: Taken): Promise<void> {
    const { run } = this;
    const { job, lock } = taken;
    const { key, row } = job;
    const claim = `${row.name} ${key.taskId}`;
    try {
      const task = await beginJob(run, job);
      if (!task) return this.queue.passOver(key.taskId, TICK_MS * 2);
      if (job.needsAgent) {
        this.claims.set(claim, job);
        this.hasStartedAgent = true;
        job.isWatched = run.plan !== undefined;
        run.options.onEvent({ kind: 'start', taskId: task.id, title: task.title });
      }
      const result = await doJob(run, taken, task, this.presence.holds);
      if (!STILL_HELD.includes(result.outcome) && !job.isTakenAway) this.claims.delete(claim);
      if (result.isHeldUp) this.queue.holdUp(key.taskId);
      // Trying a blocked landing again is no news, and no reason to go on waiting for ever.
      if (!job.needsAgent && !job.reviewRun && result.isHeldUp) return;
      this.busyAt = Date.now();
      const latest = await readByUid(run.session.root, key).catch(() => undefined);
      this.report({
        taskId: latest?.id ?? key.taskId,
        title: task.title,
        ...result,
        ...(run.plan && (job.needsAgent || job.reviewRun) && { usage: row.usage }),
      });
    } catch (error) {
      await this.giveUp(job, error);
    } finally {
      lock?.release();
      run.jobs.delete(job);
      this.housekeeper.lookAgain();
      this.board = undefined;
      this.wake();
    }
  }

  /** Trouble with one task's file or worktree holds up no other. A bad template or a missing program would hit them all. */
  private async giveUp(job: Job, thrown: unknown): Promise<void> {
    const error = toBoardError(thrown);
    if (this.run.signal.aborted) return;
    const isOfOneFile = error.code === 'task_not_found' || error.code === 'file_invalid';
    if (
      thrown instanceof CheckoutError ||
      thrown instanceof TemplateError ||
      (job.row.phase === 'working' && !isOfOneFile)
    )
      return this.fail(thrown);
    // The queue itself holds work back for as long as the sandbox's question is open.
    if (error.code !== 'sandbox_unavailable') {
      this.run.tell('warning', `Task ${job.key.taskId} is passed over for now. ${error.message} ${error.reason}`);
      this.queue.passOver(job.key.taskId, AFTER_TROUBLE_MS);
    } else this.run.tell('waiting', error);
    await releaseOwn(job.session, job.key, COULD_NOT_GO_ON).catch(() => {});
  }

  /** A landing that had to wait belongs to the try that submitted the work. */
  private report(report: TryReport): void {
    const last = this.tries.findLast(({ taskId }) => taskId === report.taskId);
    if (last?.outcome === 'submitted' && this.run.plan && !report.usage)
      Object.assign(last, { isHeldUp: undefined }, report);
    else this.tries.push(report);
    this.run.options.onEvent({ kind: 'finish', ...report });
  }

  private fail(error: unknown): undefined {
    this.failure ??= { error };
    this.run.stop();
    return undefined;
  }

  private tick(): void {
    for (const request of this.presence.takeRequests()) this.follow(request);
    if (this.board) for (const job of this.run.jobs) this.watcher.look(job, this.board);
    this.publish();
    this.wake();
  }

  private follow(request: RunnerRequest): void {
    const jobs = [...this.run.jobs];
    this.hasNews = true;
    if (request.kind === 'stop') this.run.stop();
    if (request.kind === 'jobs' && this.run.plan) this.status.jobs = request.jobs;
    if (request.kind === 'pause') {
      this.status.isPaused = request.isPaused;
      this.busyAt = Date.now();
    }
    if (request.kind === 'stop-task') {
      this.queue.passOver(request.taskId, AFTER_STOP_MS);
      jobs.find(({ key }) => key.taskId === request.taskId)?.takeAway();
    }
    if (request.kind === 'permission') takeAnswer(this.run, request);
  }

  private publish(): void {
    this.status.agents = [...this.run.jobs].map(({ row }) => row);
    this.status.pauses = this.run.allBreakers.flatMap(({ pause }) => pause ?? []);
    this.status.notices = this.run.notices;
    const text = JSON.stringify(this.status);
    if (text === this.published) return;
    this.published = text;
    this.presence.publish(this.status);
    this.run.options.onEvent({ kind: 'status', status: JSON.parse(text) });
  }

  /** False if the board took no write. */
  private async releaseClaims(stoppedBy: RunReport['stoppedBy'] | undefined): Promise<boolean> {
    const { options, plan } = this.run;
    const isOrderly = !this.failure && stoppedBy !== 'signal' && stoppedBy !== 'stop';
    if (isOrderly && options.isNameLasting && !plan) return true;
    let isReleased = true;
    const cause = this.failure && !plan ? ` ${toBoardError(this.failure.error).message}` : '';
    const reason = stoppedBy === 'signal' ? 'The runner was interrupted.' : `The runner stopped.${cause}`;
    for (const { session, key } of this.claims.values()) {
      await releaseOwn(session, key, reason).catch((thrown: unknown) => {
        const { code, message } = toBoardError(thrown);
        if (isPassing(thrown)) isReleased = false;
        if (code !== 'task_not_found') this.run.tell('warning', `Task ${key.taskId} may still be claimed. ${message}`);
      });
    }
    return isReleased;
  }
}
