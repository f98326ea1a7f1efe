// What a person decides about a task's work: to land it, or to discard it.

import type { Snapshot } from '../../git/work/snapshot.ts';
import { BoardError, isBoardError } from '../../model/errors.ts';
import { optionalReason } from '../../model/requests/inputs.ts';
import { refuseArchived, requirePerson } from '../../model/rules/guards.ts';
import { discardWork } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import type { SandboxSettings } from '../../model/team/sandbox.ts';
import { WORK_DEFAULTS } from '../../model/team/work.ts';
import type { TaskView } from '../../model/views.ts';
import type { Concern } from '../../model/work/concerns.ts';
import { inLandingOrder, tasksBelow } from '../../model/work/stage.ts';
import {
  followsDependencies,
  isOffered,
  type Setback,
  setbackOf,
  submittedNow,
  type WorkRecord,
} from '../../model/work/state.ts';
import { taskNotFound } from '../../store/board-errors.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask, tryLoadTask } from '../../store/reading/read-items.ts';
import { allRecords, readRecord } from '../../store/work/records.ts';
import { changeTask } from '../change.ts';
import { discardPlan } from '../plans/decide.ts';
import { showTask } from '../reading/show.ts';
import { refuseUnanswered, requireSandbox } from '../sandbox/choice.ts';
import type { Session } from '../session.ts';
import { moveTask } from '../tasks/lanes.ts';
import { askRunnerOf, listAgents } from '../team/agents.ts';
import { readByUid, recordOf } from '../workspace/by-uid.ts';
import { noWorkError } from '../workspace/diff.ts';
import { type HeldWork, type Progress, snapshotOf, tryTaskLock, withHeldWork } from '../workspace/held-work.ts';
import { deleteWork, removeLanded, savableSnapshot } from '../workspace/remove.ts';
import { submitWork, versionOf } from '../workspace/submit.ts';
import { refuseUnknownFolder } from '../workspace/worktree.ts';
import { outOfOrderError } from './ahead.ts';
import { finishIfLanded } from './finish.ts';
import { checkAndLand, sendBackWith } from './land.ts';
import { followPullRequest } from './pull-request-outcome.ts';
import { targetForPullRequests } from './upstream.ts';

function setbackError({ taskId, worktree }: WorkRecord, { kind, summary, detail, advice }: Setback): BoardError {
  const message = [`Task ${taskId} did not land.`, summary, advice].filter(Boolean).join(' ');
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
  sandboxFlag?: SandboxSettings['sandboxFlag'];
  /** The commit's subject. */
  message?: string | undefined;
  /** The `version` of the diff that the person has read. Other work is refused with `request_changed`. */
  version?: string | undefined;
  /** Opens or updates a pull request. That is remembered, so a later landing does the same. */
  isPullRequest?: boolean;
  /** How many checks may run at once. By default, as many as for the team that did the work. */
  checks?: number | undefined;
  /** A passphrase can be asked for on the terminal. */
  mayPrompt?: boolean;
  /** Called before the check, with what is doubtful about the work that is approved. */
  onConcerns?: (taskId: number, concerns: Concern[]) => void;
  /** Called when a task has its place in the line, so that the next may follow. */
  onQueued?: () => void;
};

/** A task and its work as they were when the person said to land it. That is what they have approved. */
type Seen = { id: number; task: Task; record?: WorkRecord | undefined; snapshot?: Snapshot | undefined };

async function approve(
  work: HeldWork,
  task: Task,
  { task: seen, record, snapshot }: Seen,
  subject: string | undefined,
): Promise<void> {
  // While this waited, a runner may have sent the task back, or its agent have handed in something else.
  if (task.submittedAt !== seen.submittedAt && task.branch) {
    const setback = setbackOf(work.record);
    throw setback && !task.submittedAt ? setbackError(work.record, setback) : changedError(task.id);
  }
  const [before, now] = [record, work.record].map((each) => each && submittedNow(each.state, task)?.submission.id);
  if (now !== before && snapshot && now !== versionOf(snapshot)) throw changedError(task.id);
  const setback = await submitWork(work, task.submittedAt, snapshot);
  if (setback && setback.kind !== 'submodule') await sendBackWith(work, { setback });
  if (setback) throw setbackError(work.record, setback);
  const { submission, approval } = work.submitted;
  work.apply({ kind: 'approved', submissionId: submission.id, approval: { subject: subject ?? approval?.subject } });
}

async function landHeld(work: HeldWork, seen: Seen, request: LandRequest): Promise<void> {
  const { message, isPullRequest, checks, signal } = request;
  const task = await work.readTask();
  if (!task) throw taskNotFound(seen.id);
  if (work.record.state.kind === 'removing') return deleteWork(work);
  if (await finishIfLanded(work, task)) return removeLanded(work);
  // Pushing again would cost the pull request its approvals, so this only asks what has become of it.
  if (isOffered(work.record, task) && !isPullRequest && message === undefined)
    return void (await followPullRequest(work, { signal }));
  if (isPullRequest && !work.record.isForPullRequest)
    work.note(await targetForPullRequests(work.root, work.record, signal));
  if (checks !== undefined) work.note({ checks });
  if (request.sandboxFlag) work.note({ sandboxFlag: request.sandboxFlag });
  refuseUnanswered(work.root, work.record);
  await requireSandbox(work.root, work.record);
  await approve(work, task, seen, message);
  request.onConcerns?.(task.id, work.submitted.submission.concerns ?? []);
  const landing = await checkAndLand(work, task, { ...request, mode: 'review' }).finally(() => {
    // Whoever interrupts a landing doesn't want a runner to finish it.
    const { state } = work.record;
    if (signal?.aborted && state.kind === 'submitted' && readRecord(work.root, work.record.uid))
      work.apply({ kind: 'approved', submissionId: state.submission.id, approval: undefined });
  });
  if (landing.outcome === 'done' || landing.outcome === 'asked') return;
  if (landing.outcome === 'submitted' && isOffered(work.record, (await work.readTask()) ?? task)) return;
  if (landing.outcome !== 'back') throw changedError(task.id);
  if (landing.setback.kind !== 'submodule') await sendBackWith(work, landing);
  throw setbackError(work.record, setbackOf(work.record) ?? landing.setback);
}

async function look(root: string, id: number, { isPullRequest, version }: LandRequest): Promise<Seen> {
  const task = loadTask(root, id).value;
  const record = recordOf(root, task);
  refuseArchived(task);
  if (!record) {
    const isOffering = isPullRequest && task.taskStatus !== 'done';
    if (task.branch || isOffering || (!task.submittedAt && task.taskStatus !== 'done')) throw noWorkError(task);
    return { id, task };
  }
  if (
    !task.submittedAt &&
    listAgents(root).some(({ taskId, phase }) => taskId === id && ['starting', 'setup', 'working'].includes(phase))
  )
    throw new BoardError(
      'task_claimed',
      `An agent is at work on task ${id}.`,
      `Let it finish, or end it with \`agboard stop ${id}\`.`,
    );
  if (record.state.kind !== 'removing') refuseUnknownFolder(record);
  // A runner may be landing it, and removing its worktree, just now.
  const snapshot = await snapshotOf(record).catch((error: unknown) => {
    if (['landing', 'removing', 'preparing', undefined].includes(readRecord(root, record.uid)?.state.kind))
      return undefined;
    throw error;
  });
  if (version !== undefined && snapshot && versionOf(snapshot) !== version) throw changedError(id);
  return { id, task, record, snapshot };
}

async function landSeen(session: Session, seen: Seen, request: LandRequest): Promise<TaskView> {
  const { task, record } = seen;
  if (!record) return (await moveTask(session, task.id, 'done')).task;
  await withHeldWork(session, record.uid, request, (work) => landHeld(work, seen, request));
  return showTask(session.root, (await readByUid(session.root, record))?.id ?? task.id);
}

/** Dependencies first, and otherwise as given. Work that is built on a task that isn't among them is refused. */
async function orderOrRefuse(root: string, all: Seen[], isPullRequest = false): Promise<Seen[]> {
  const board = await readBoard(root);
  const named = new Set(all.map(({ id }) => id));
  // An earlier `land` may have put it in the line just now.
  const isApproved = (id: number): boolean => {
    const task = board.open.get(id);
    const state = task && recordOf(root, task)?.state;
    return Boolean(state && submittedNow(state, task)?.approval);
  };
  for (const { task, record } of all) {
    const below = tasksBelow(task, board);
    const missing =
      isPullRequest || record?.isForPullRequest ? below : below.filter((id) => !named.has(id) && !isApproved(id));
    if (followsDependencies(record) && missing.length > 0) throw outOfOrderError(task.id, below);
  }
  return inLandingOrder(all, board);
}

/**
 * Puts the tasks in the line, where they are checked side by side. One that fails holds up no other, and the first
 * failure is thrown at the end. A submitted task that has no branch is simply approved.
 */
export async function landTasks(session: Session, ids: number[], request: LandRequest = {}): Promise<TaskView[]> {
  requirePerson(session, 'land work');
  optionalReason(request.message);
  const all: Seen[] = [];
  for (const id of ids) all.push(await look(session.root, id, request));
  const results = new Map<number, TaskView>();
  const failures = new Map<Seen, unknown>();
  const running = new Set<Promise<unknown>>();
  const ordered = await orderOrRefuse(session.root, all, request.isPullRequest);
  for (const seen of ordered) {
    // Every task in the line reads all the tickets ahead, so no more join it than can be busy.
    while (running.size > (request.checks ?? seen.record?.checks ?? WORK_DEFAULTS.checks)) await Promise.race(running);
    if (request.signal?.aborted) break;
    await new Promise<void>((onQueued) => {
      const landing = landSeen(session, seen, { ...request, onQueued })
        .then(
          (task) => results.set(seen.id, task),
          (error: unknown) => failures.set(seen, error),
        )
        .finally(() => running.delete(landing) && onQueued());
      running.add(landing);
    });
  }
  request.onQueued?.();
  await Promise.all(running);
  const errors = ordered.filter((seen) => failures.has(seen)).map((seen) => failures.get(seen));
  const [error] = errors;
  if (errors.length === 0) return request.signal?.throwIfAborted() ?? ids.flatMap((id) => results.get(id) ?? []);
  if (ids.length === 1 || !isBoardError(error)) throw error;
  const others = errors.slice(1).flatMap((each) => (isBoardError(each) ? each.message.split('\n', 1) : []));
  const landed = results.size > 0 ? [`These have landed: ${[...results.keys()].join(', ')}.`] : [];
  throw new BoardError(error.code, error.message, [error.reason, ...others, ...landed].join(' '));
}

export async function landTask(session: Session, id: number, request?: LandRequest): Promise<TaskView> {
  return (await landTasks(session, [id], request))[0] as TaskView;
}

export type Discarded = { task: TaskView | null; keptRef: string | null; removed?: number[] };

async function discardHeld(work: HeldWork, reason: string | undefined): Promise<Discarded> {
  const snapshot = await savableSnapshot(work.record);
  const keptRef = snapshot ? await work.keep(snapshot, 'Discarded work') : null;
  const change =
    (await work.readTask()) && (await work.changeTask((task, context) => discardWork(task, context, keptRef, reason)));
  await deleteWork(work);
  return { task: change?.task ?? null, keptRef };
}

/** Waiting for the lock would wait for the landing, and the work would be on the target by then. */
function refuseWhileLanding(root: string, { uid, taskId, state }: WorkRecord): void {
  const lock = tryTaskLock(root, uid);
  lock?.release();
  if (lock || !('approval' in state && state.approval)) return;
  const reason = `\`agboard send-back ${taskId}\` takes it out of the line. Then discard it.`;
  throw new BoardError('task_claimed', `Task ${taskId} is in the line to land.`, reason);
}

/** `task` is null for a worktree whose task is gone, and `keptRef` for a branch that is not on this machine. */
export async function discardTask(
  session: Session,
  id: number,
  { reason, ...progress }: Progress & { reason?: string | undefined } = {},
): Promise<Discarded> {
  const { root } = session;
  requirePerson(session, 'discard work');
  optionalReason(reason);
  const task = tryLoadTask(root, id) === 'missing' ? undefined : loadTask(root, id).value;
  if (task?.plan && !task.branch) return { ...(await discardPlan(session, id)), keptRef: null };
  let record = task && recordOf(root, task);
  for (const orphan of record || task?.branch ? [] : allRecords(root).filter(({ taskId }) => taskId === id)) {
    if (!(await readByUid(root, orphan))) record = orphan;
  }
  if (!record) {
    if (!task?.branch) throw task ? noWorkError(task) : taskNotFound(id);
    return {
      task: (await changeTask(session, id, (latest, context) => discardWork(latest, context, null, reason))).task,
      keptRef: null,
    };
  }
  if (!askRunnerOf(root, id, { kind: 'stop-task', taskId: id })) refuseWhileLanding(root, record);
  const discarded = await withHeldWork(session, record.uid, progress, (work) => discardHeld(work, reason));
  if (!discarded) throw noWorkError(loadTask(root, id).value);
  return discarded;
}
