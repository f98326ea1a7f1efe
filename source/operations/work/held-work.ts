// A task's worktree, while this process alone may change it.
import { cleanHead, type Snapshot, snapshotOfBranch, snapshotOfWorktree } from '../../git/work/snapshot.ts';
import type { Workplace } from '../../git/work/steps.ts';
import { isWorktree } from '../../git/work/worktrees.ts';
import type { Rule } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import type { LogEntry, Phase, WorkRecord } from '../../model/team/work.ts';
import { awaitWorkLock, tryWorkLock, type WorkLock, withWorkLock } from '../../store/work/locks.ts';
import { appendLog } from '../../store/work/logs.ts';
import { reservePorts } from '../../store/work/ports.ts';
import { allRecords, fileNameOf, saveRecord } from '../../store/work/records.ts';
import type { TaskChange } from '../change.ts';
import type { Session } from '../session.ts';
import { changeByUid, readByUid } from './by-uid.ts';

export type { WorkLock };

/** How a front end follows slow work, and ends it. */
export type Progress = {
  signal?: AbortSignal | undefined;
  onPhase?: ((phase: Phase) => void) | undefined;
  onLog?: ((entry: Omit<LogEntry, 'at'>) => void) | undefined;
};

const lockName = (uid: string): string => `task-${fileNameOf(uid)}`;

/** Whoever runs an agent, a check or a landing for a task holds this, and so do the processes that they start. */
export const tryTaskLock = (root: string, uid: string): WorkLock | undefined => tryWorkLock(root, lockName(uid));

export function awaitTaskLock(root: string, uid: string, signal?: AbortSignal): Promise<WorkLock> {
  return awaitWorkLock(root, lockName(uid), signal);
}

export function snapshotOf(record: WorkRecord): Promise<Snapshot> {
  return isWorktree(record.worktree) ? snapshotOfWorktree(record) : snapshotOfBranch(record.checkout, record);
}

/** Differs after an agent has changed or committed something. Undefined if git can't read the worktree. */
export async function contentsOf(record: WorkRecord): Promise<string | undefined> {
  return (await cleanHead(record.worktree))?.commit ?? (await snapshotOf(record).catch(() => undefined))?.tree;
}

export class HeldWork {
  private ports: ReturnType<typeof reservePorts> | undefined;

  constructor(
    readonly session: Session,
    public record: WorkRecord,
    private readonly lock: WorkLock,
    readonly progress: Progress = {},
  ) {}

  get root(): string {
    return this.session.root;
  }

  get worktree(): Workplace {
    return { folder: this.record.worktree, holds: this.lock.descriptor };
  }

  get checkout(): Workplace {
    return { folder: this.record.checkout, holds: this.lock.descriptor };
  }

  /** For the agent, the setup and the checks alike. */
  get variables(): Record<string, string> {
    this.ports ??= reservePorts(
      this.record.port,
      allRecords(this.root).map(({ port }) => port),
    );
    if (this.ports.port !== this.record.port) this.save({ port: this.ports.port });
    return { AGBOARD_TASK: String(this.record.taskId), AGBOARD_PORT: String(this.ports.port) };
  }

  save(change: Partial<WorkRecord>): void {
    this.record = { ...this.record, ...change };
    saveRecord(this.root, this.record);
  }

  log(source: LogEntry['source'], kind: LogEntry['kind'], text: string): void {
    appendLog(this.root, this.record.uid, { source, kind, text });
    this.progress.onLog?.({ source, kind, text });
  }

  async readTask(): Promise<Task | undefined> {
    const task = await readByUid(this.root, this.record);
    if (task && task.id !== this.record.taskId) this.save({ taskId: task.id });
    return task;
  }

  changeTask(rule: Rule): Promise<TaskChange> {
    return changeByUid(this.session, this.record, rule);
  }

  /** Git fails when it lists the worktrees while another process adds or removes one. */
  withWorktreeList<T>(work: () => Promise<T>): Promise<T> {
    return withWorkLock(this.root, 'worktrees', work);
  }

  /** Frees the ports. The task's lock stays with whoever took it. */
  close(): void {
    this.ports?.release();
    this.ports = undefined;
  }
}
