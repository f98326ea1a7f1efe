// Giving a task its branch and a prepared worktree.

import { branchTip } from '../../git/work/ask.ts';
import { BoardError } from '../../model/errors.ts';
import { claimedError, requirePerson } from '../../model/rules/guards.ts';
import { guardStart, startWork, workElsewhereError } from '../../model/rules/work.ts';
import type { Task } from '../../model/task.ts';
import type { WorkSettings } from '../../model/team/work.ts';
import { formatTime } from '../../model/time.ts';
import type { TaskView } from '../../model/views.ts';
import type { Target, WorkRecord } from '../../model/work/state.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { folderExists, newWorktreePath } from '../../store/work/worktree-files.ts';
import { slugOf } from '../../text/slug.ts';
import { claimTask } from '../claims/claims.ts';
import { stackUnder } from '../landing/ahead.ts';
import { startingTarget } from '../landing/arrivals.ts';
import { settleWork } from '../landing/leftovers.ts';
import { askIfSandboxIsAtFault } from '../landing/sandbox-trial.ts';
import { showTask } from '../reading/show.ts';
import { requireSandbox } from '../sandbox/choice.ts';
import type { Session } from '../session.ts';
import { setupFor } from '../trust/commands.ts';
import { ownUid, recordOf } from '../workspace/by-uid.ts';
import { HeldWork, type Progress, tryTaskLock, type WorkLock } from '../workspace/held-work.ts';
import { findTarget, targetTip } from '../workspace/target.ts';
import { prepareWorktree } from '../workspace/worktree.ts';

export type WorkPlan = {
  target: Target;
  settings: WorkSettings;
  startedBy: WorkRecord['startedBy'];
  isAhead?: boolean | undefined;
};

/** A branch or folder of that name that is there already is somebody else's. */
async function freeNames(
  root: string,
  checkout: string,
  { id, title }: Task,
): Promise<Pick<WorkRecord, 'branch' | 'worktree'>> {
  // Git can't keep a branch `agboard` beside `agboard/1-title`.
  const prefix = (await branchTip(checkout, 'agboard')) ? 'agboard-' : 'agboard/';
  const wanted = `${id}-${slugOf(title) || 'task'}`;
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? wanted : `${wanted}-${copy}`;
    const [branch, worktree] = [prefix + name, newWorktreePath(root, name)];
    if (!folderExists(worktree) && !(await branchTip(checkout, branch))) return { branch, worktree };
  }
}

async function newRecord(
  root: string,
  task: Task,
  uid: string,
  plan: WorkPlan,
  signal?: AbortSignal,
): Promise<WorkRecord> {
  if (task.branch) throw workElsewhereError(task);
  const target = await startingTarget(root, task, plan.target, signal);
  const stack = plan.isAhead ? await stackUnder(await readBoard(root), task, target) : undefined;
  const [names, base] = await Promise.all([
    freeNames(root, target.checkout, task),
    stack?.parent.commit ?? targetTip(target),
  ]);
  const facts = { uid, taskId: task.id, startedBy: plan.startedBy, startedAt: Date.now(), ...names, ...target, base };
  return {
    ...facts,
    isAhead: Boolean(stack?.below.length),
    state: { kind: 'preparing' },
    copiedFiles: [],
    setupEdits: {},
  };
}

/** What was typed now replaces what was typed before, and the rest is remembered. */
export function typedSettings(settings: WorkSettings): WorkSettings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** Takes up the task's work, or begins it. The caller holds `lock`, and closes the result. */
export async function openWork(
  session: Session,
  task: Task & { uid: string },
  lock: WorkLock,
  plan: WorkPlan,
  progress: Progress,
): Promise<HeldWork> {
  const earlier = recordOf(session.root, task);
  // A process that was killed while it cleared up may have left the worktree of the task's last landing.
  if (earlier && !task.branch) await settleWork(new HeldWork(session, earlier, lock));
  const record = recordOf(session.root, task) ?? (await newRecord(session.root, task, task.uid, plan, progress.signal));
  const work = new HeldWork(session, record, lock, progress);
  const { remote, isForPullRequest } = plan.target;
  work.note({ ...typedSettings(plan.settings), ...(isForPullRequest && { remote, isForPullRequest }) });
  await work.changeTask((latest, context) => startWork(latest, context, record.branch));
  return work;
}

export type StartRequest = Progress &
  Pick<WorkSettings, 'sandboxFlag'> & { folder: string; into?: string | undefined; setup?: string | undefined };

/** For a person or an interactive agent. No runner takes up or lands what is started this way. */
export async function startTask(
  session: Session,
  id: number,
  request: StartRequest,
): Promise<{ task: TaskView; worktree: string }> {
  const { root, actor } = session;
  if (request.setup !== undefined) requirePerson(session, 'give a setup command');
  if (request.sandboxFlag?.isOn === false) requirePerson(session, 'turn the sandbox off');
  const task = loadTask(root, id).value;
  const known = recordOf(root, task);
  guardStart(task, { actor, now: formatTime() });
  if (task.branch && !known) throw workElsewhereError(task);
  if (actor.kind === 'human' && task.agentStatus === 'running' && !known) throw claimedError(task);
  const target = known ?? (await findTarget(root, request.folder, request.into));
  const settings = { setup: request.setup, sandboxFlag: request.sandboxFlag };
  await requireSandbox(root, { ...known, ...typedSettings(settings) });
  // Asked now, so that a command that is not approved leaves no claim.
  if (!known?.preparedAt) setupFor(root, { ...target, setup: request.setup ?? known?.setup });
  if (actor.kind === 'ai' && (task.claimedBy !== actor.name || task.agentStatus !== 'running'))
    await claimTask(session, { id });

  const uid = await ownUid(session, task);
  const lock = tryTaskLock(root, uid);
  if (!lock && known) return { task: await showTask(root, id), worktree: known.worktree };
  if (!lock) throw claimedError(task);
  let work: HeldWork | undefined;
  try {
    work = await openWork(session, { ...task, uid }, lock, { target, settings, startedBy: 'hand' }, request);
    const failure = await prepareWorktree(work);
    if (failure) await askIfSandboxIsAtFault(work, failure);
    if (failure)
      throw new BoardError('check_failed', failure.summary, `Mend it, then run \`agboard start ${id}\` again.`);
    return { task: await showTask(root, id), worktree: work.record.worktree };
  } finally {
    work?.close();
    lock.release();
  }
}
