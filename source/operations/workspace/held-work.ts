// A task's work, while this process alone may change it.

import { branchTip, type Workplace } from '../../git/work/ask.ts';
import { keepUnder } from '../../git/work/commits.ts';
import { type Snapshot, takeSnapshot } from '../../git/work/snapshot.ts';
import { isCheckedOut, relink } from '../../git/work/worktrees.ts';
import { BoardError } from '../../model/errors.ts';
import { record as addToHistory, type Rule } from '../../model/rules/context.ts';
import type { Task } from '../../model/task.ts';
import { type LogEntry, type Phase, taskVariables, type WorkSettings } from '../../model/team/work.ts';
import { next, type Submitted, type Target, type WorkEvent, type WorkRecord } from '../../model/work/state.ts';
import { awaitWorkLock, tryWorkLock, type WorkLock, withWorkLock } from '../../store/work/locks.ts';
import { appendLog } from '../../store/work/logs.ts';
import { fileNameOf } from '../../store/work/place.ts';
import { reservePorts } from '../../store/work/ports.ts';
import { allRecords, readRecord, saveRecord } from '../../store/work/records.ts';
import { newWorktreePath } from '../../store/work/worktree-files.ts';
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

/** The folder is there and whole. A half-made one lacks files, which would pass for deleted. */
export function hasWorktree({ state, checkout, worktree }: WorkRecord): boolean {
  return state.kind !== 'preparing' && relink(checkout, worktree) && isCheckedOut(worktree);
}

export const snapshotOf = (record: WorkRecord): Promise<Snapshot> => takeSnapshot(record, hasWorktree(record));

/** Differs after an agent has changed or committed something. Undefined if git can't read the worktree. */
export async function contentsOf(record: WorkRecord, isUntouched = false): Promise<string | undefined> {
  const found = isUntouched ? { head: record.base, changes: [] } : await snapshotOf(record).catch(() => undefined);
  return found && JSON.stringify([found.head, found.changes]);
}

export class HeldWork {
  readonly heldAt = Date.now();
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

  get submitted(): Submitted {
    if ('submission' in this.record.state) return this.record.state;
    throw this.outOfTurn('land');
  }

  /** For the agent, the setup and the checks alike. */
  get variables(): Record<string, string> {
    this.ports ??= reservePorts(
      this.record.port,
      allRecords(this.root).map(({ port }) => port),
    );
    if (this.ports.port !== this.record.port) this.note({ port: this.ports.port });
    return taskVariables(this.record.taskId, this.ports.port);
  }

  /** The only way that the state changes. */
  apply(event: WorkEvent): void {
    const state = next(this.record.state, event);
    if (!state) throw this.outOfTurn(event.kind);
    this.save({ ...this.record, state });
  }

  /** For facts about the workspace, which hold in any state. */
  note(facts: Partial<Omit<WorkRecord, 'state'>>): void {
    this.save({ ...this.record, ...facts });
  }

  log(source: LogEntry['source'], kind: LogEntry['kind'], text: string): void {
    appendLog(this.root, this.record.uid, { source, kind, text });
    this.progress.onLog?.({ source, kind, text });
  }

  async readTask(): Promise<Task | undefined> {
    const task = await readByUid(this.root, this.record);
    if (task && task.id !== this.record.taskId) this.note({ taskId: task.id });
    return task;
  }

  changeTask(rule: Rule): Promise<TaskChange> {
    return changeByUid(this.session, this.record, rule);
  }

  /** Saves all that the worktree holds, and gives the ref. A task has one, with earlier savings among its parents. */
  async keep({ head, fullTree }: Pick<Snapshot, 'head' | 'fullTree'>, what: string): Promise<string> {
    const { taskId, uid, checkout, branch } = this.record;
    const ref = `refs/agboard/kept/${taskId}-${fileNameOf(uid).slice(0, 8)}`;
    await keepUnder(
      this.checkout,
      ref,
      fullTree,
      [head, (await branchTip(checkout, branch)) ?? head],
      `${what} (task ${taskId})`,
    );
    return ref;
  }

  /** Like `keep`, for edits that are about to be dropped without anyone having asked for that. */
  async keepAndTell(snapshot: Pick<Snapshot, 'head' | 'fullTree'>, what: string): Promise<void> {
    const message = `${what} are left out of the work. They are kept as ${await this.keep(snapshot, what)}.`;
    this.log('runner', 'message', message);
    if (await this.readTask()) await this.changeTask((task, context) => addToHistory(task, context, 'kept', message));
  }

  /** Git fails when it lists the worktrees while another process adds or removes one. */
  withWorktreeList<T>(use: () => Promise<T>): Promise<T> {
    return withWorkLock(this.root, 'worktrees', use);
  }

  /** Frees the ports. The task's lock stays with whoever took it. */
  close(): void {
    this.ports?.release();
    this.ports = undefined;
  }

  protected save(record: WorkRecord): void {
    saveRecord(this.root, record);
    this.record = record;
  }

  private outOfTurn(what: string): BoardError {
    const { taskId, state } = this.record;
    const message = `The work on task ${taskId} is ${state.kind}, which rules out "${what}".`;
    return new BoardError('land_blocked', message, '`agboard doctor` says what is left to do.');
  }
}

/** Waits for whoever holds the work. Undefined if they have removed it meanwhile. */
export async function withHeldWork<T>(
  session: Session,
  uid: string,
  progress: Progress,
  use: (work: HeldWork) => Promise<T>,
): Promise<T | undefined> {
  const lock = await awaitWorkLock(session.root, lockName(uid), progress.signal);
  let work: HeldWork | undefined;
  try {
    const record = readRecord(session.root, uid);
    work = record && new HeldWork(session, record, lock, progress);
    return work && (await use(work));
  } finally {
    work?.close();
    lock.release();
  }
}

/** Stands in for a task's work where there is none. Nothing of it is stored, and it has no life cycle. */
class TasklessWork extends HeldWork {
  override apply(): void {}

  protected override save(record: WorkRecord): void {
    this.record = record;
  }
}

/** With no setup, `worktree` lends its packages to the check. */
export type Subject = Target & WorkSettings & Partial<Pick<WorkRecord, 'worktree'>>;

/** For checking the bare target, or a revert. Those of one `name` take turns. */
export async function withTasklessWork<T>(
  session: Session,
  name: string,
  subject: Subject,
  progress: Progress,
  use: (work: HeldWork) => Promise<T>,
): Promise<T> {
  const lock = await awaitWorkLock(session.root, name, progress.signal);
  const facts = {
    uid: name,
    taskId: 0,
    startedAt: 0,
    branch: '',
    base: '',
    port: undefined,
    setupEdits: {},
    copiedFiles: [],
  };
  const worktree = subject.worktree ?? newWorktreePath(session.root, name);
  const record: WorkRecord = {
    ...subject,
    ...facts,
    worktree,
    startedBy: 'hand',
    state: { kind: 'working', landing: 'review' },
  };
  const work = new TasklessWork(session, record, lock, progress);
  try {
    return await use(work);
  } finally {
    work.close();
    lock.release();
  }
}
