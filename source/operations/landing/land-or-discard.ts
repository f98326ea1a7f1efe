// What a person decides about a task's work: to land it, or to discard it.

import { BoardError } from '../../model/errors.ts';
import { optionalReason } from '../../model/requests/inputs.ts';
import { refuseArchived, requirePerson } from '../../model/rules/guards.ts';
import { discardWork } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import { isOffered, type Setback, type WorkRecord } from '../../model/team/work.ts';
import type { TaskView } from '../../model/views.ts';
import { taskNotFound } from '../../store/board-errors.ts';
import { loadTask, tryLoadTask } from '../../store/reading/read-items.ts';
import { allRecords, readRecord } from '../../store/work/records.ts';
import { changeTask } from '../change.ts';
import { followPullRequest } from '../pull-requests/outcome.ts';
import { targetForPullRequests } from '../pull-requests/remote-target.ts';
import { showTask } from '../reading/show.ts';
import type { Session } from '../session.ts';
import { moveTask } from '../tasks/lanes.ts';
import { askRunnerOf, listAgents } from '../team/agents.ts';
import { readByUid, recordOf } from '../work/by-uid.ts';
import { noWorkError, versionOf } from '../work/diff.ts';
import { awaitTaskLock, HeldWork, type Progress, snapshotOf } from '../work/held-work.ts';
import { keepSnapshot } from '../work/keep-under-ref.ts';
import { deleteWork, savableSnapshot } from '../work/remove.ts';
import { finishIfLanded } from './finish.ts';
import { checkAndLand, sendBackWith } from './land.ts';

/** Waits for whoever holds the work. Undefined if they have removed it meanwhile. */
export async function withHeldWork<T>(
  session: Session,
  known: WorkRecord,
  progress: Progress,
  use: (work: HeldWork) => Promise<T>,
): Promise<T | undefined> {
  const lock = await awaitTaskLock(session.root, known.uid, progress.signal);
  let work: HeldWork | undefined;
  try {
    const record = readRecord(session.root, known.uid);
    work = record && new HeldWork(session, record, lock, progress);
    return work && (await use(work));
  } finally {
    work?.close();
    lock.release();
  }
}

function setbackError({ taskId, worktree }: WorkRecord, { kind, summary, detail }: Setback): BoardError {
  const message = `Task ${taskId} did not land. ${summary}`;
  if (kind === 'submodule')
    return new BoardError('land_blocked', message, `Push or remove them in ${worktree}, then land again.`);
  const reason = `It has gone back to the agents. Or mend it in ${worktree}, and land again.`;
  if (kind === 'conflict') return new BoardError('land_conflict', message, reason);
  return new BoardError('check_failed', `${message}\n${detail}`.trimEnd(), reason);
}

function changedError(id: number): BoardError {
  return new BoardError(
    'request_changed',
    `Task ${id} has changed meanwhile, and did not land.`,
    `Read it again: \`agboard diff ${id}\`.`,
  );
}

export type LandRequest = Progress & {
  /** The commit's subject. */
  message?: string | undefined;
  /** The `version` of the diff that the person has read. Other work is refused with `request_changed`. */
  version?: string | undefined;
  /** Opens or updates a pull request. That is remembered, so a later landing does the same. */
  isPullRequest?: boolean;
};

async function landHeld(
  work: HeldWork,
  seen: Task,
  { message, version, isPullRequest, signal }: LandRequest,
): Promise<void> {
  const task = await work.readTask();
  if (!task) throw taskNotFound(seen.id);
  if (isOffered(work.record, task) && !isPullRequest && message === undefined) {
    // Pushing again would cost the pull request its approvals, so this only asks what has become of it.
    if (!(await finishIfLanded(work, task))) await followPullRequest(work, { signal });
    return;
  }
  // A runner's check may have sent it back while this waited.
  if (seen.submittedAt && task.branch && !task.submittedAt) {
    throw work.record.setback ? setbackError(work.record, work.record.setback) : changedError(task.id);
  }
  if (version !== undefined && versionOf(await snapshotOf(work.record)) !== version) throw changedError(task.id);
  if (isPullRequest && !work.record.isForPullRequest)
    work.save(await targetForPullRequests(work.root, work.record, signal));
  const mayLand = (latest: Task): boolean => latest.submittedAt === task.submittedAt && !latest.archivedAt;
  const landing = await checkAndLand(work, task, { mayLand, subject: message });
  if (landing.outcome === 'done' || landing.outcome === 'asked') return;
  if (landing.outcome === 'submitted' && isOffered(work.record, (await work.readTask()) ?? task)) return;
  if (landing.outcome !== 'back') throw changedError(task.id);
  if (landing.setback.kind !== 'submodule') await sendBackWith(work, landing.setback);
  throw setbackError(work.record, landing.setback);
}

/** A submitted task that has no branch is simply approved. */
export async function landTask(session: Session, id: number, request: LandRequest = {}): Promise<TaskView> {
  const { root } = session;
  requirePerson(session, 'land work');
  optionalReason(request.message);
  const task = loadTask(root, id).value;
  const record = recordOf(root, task);
  refuseArchived(task);
  if (!record) {
    const isOffering = request.isPullRequest && task.taskStatus !== 'done';
    if (task.branch || isOffering || (!task.submittedAt && task.taskStatus !== 'done')) throw noWorkError(task);
    return (await moveTask(session, id, 'done')).task;
  }
  if (
    !task.submittedAt &&
    listAgents(root).some(({ taskId, phase }) => taskId === id && phase !== 'checking' && phase !== 'landing')
  ) {
    throw new BoardError(
      'task_claimed',
      `An agent is at work on task ${id}.`,
      `Let it finish, or end it with \`agboard stop ${id}\`.`,
    );
  }
  await withHeldWork(session, record, request, (work) => landHeld(work, task, request));
  return showTask(root, (await readByUid(root, record))?.id ?? id);
}

export type Discarded = { task: TaskView | null; keptRef: string | null };

async function discardHeld(work: HeldWork): Promise<Discarded> {
  const snapshot = work.record.isRemoving ? undefined : await savableSnapshot(work.record);
  const keptRef = snapshot ? await keepSnapshot(work, snapshot, 'Discarded work') : null;
  const change =
    (await work.readTask()) && (await work.changeTask((task, context) => discardWork(task, context, keptRef)));
  await deleteWork(work);
  return { task: change?.task ?? null, keptRef };
}

/** `task` is null for a worktree whose task is gone, and `keptRef` for a branch that is not on this machine. */
export async function discardTask(session: Session, id: number, progress: Progress = {}): Promise<Discarded> {
  const { root } = session;
  requirePerson(session, 'discard work');
  const task = tryLoadTask(root, id) === 'missing' ? undefined : loadTask(root, id).value;
  let record = task && recordOf(root, task);
  for (const orphan of record || task?.branch ? [] : allRecords(root).filter(({ taskId }) => taskId === id)) {
    if (!(await readByUid(root, orphan))) record = orphan;
  }
  if (!record) {
    if (!task?.branch) throw task ? noWorkError(task) : taskNotFound(id);
    return {
      task: (await changeTask(session, id, (latest, context) => discardWork(latest, context, null))).task,
      keptRef: null,
    };
  }
  askRunnerOf(root, id, { kind: 'stop-task', taskId: id });
  const discarded = await withHeldWork(session, record, progress, discardHeld);
  if (!discarded) throw noWorkError(loadTask(root, id).value);
  return discarded;
}
