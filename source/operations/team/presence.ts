// A runner's own side: being seen by other processes, hearing from them, and clearing up after killed runners.

import { isPassing } from '../../model/errors.ts';
import type { Rule } from '../../model/rules/context.ts';
import { releaseOwn } from '../../model/rules/tries.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { RunnerRequest, RunnerStatus } from '../../model/team/work.ts';
import { isClaimOf } from '../../model/work/stage.ts';
import { ifPossible } from '../../store/files.ts';
import { KEPT_MS } from '../../store/kept/folder.ts';
import { readBoard, type StoredBoard } from '../../store/reading/read-board.ts';
import type { WorkLock } from '../../store/work/locks.ts';
import {
  forgetRunner,
  isRunnerAlive,
  recordedRunners,
  saveRunnerStatus,
  takeRequests,
  tryRunnerLock,
} from '../../store/work/runners.ts';
import { rewindOf } from '../recovery/rewound-board.ts';
import type { Session } from '../session.ts';
import { changeByUid } from '../workspace/by-uid.ts';
import { tryTaskLock } from '../workspace/held-work.ts';
import { taskIdsOf } from './agents.ts';

export const COULD_NOT_GO_ON = 'The runner could not go on with the task.';

export type Presence = {
  /** The lock that shows the runner to be alive. */
  holds: number | undefined;
  publish: (status: RunnerStatus) => void;
  takeRequests: () => RunnerRequest[];
  /** With `hasClaims`, it is left to look killed, so that the next runner frees them. */
  leave: (hasClaims: boolean) => void;
};

/** Where the user's data folder can't be written, a runner without worktrees still works, unseen. */
export function joinRunners(root: string, id: string): Presence {
  let lock: WorkLock | undefined;
  ifPossible(() => {
    lock = tryRunnerLock(root, id);
  });
  return {
    holds: lock?.descriptor,
    publish: (status) => saveRunnerStatus(root, status),
    takeRequests: () => (lock ? takeRequests(root, id) : []),
    leave(hasClaims) {
      if (!hasClaims) ifPossible(() => forgetRunner(root, id));
      lock?.release();
    },
  };
}

/** Applies `rule` in the name of the claim's holder. False while an agent or a check of the task is still alive. */
async function freeTask(session: Session, runner: RunnerStatus, task: TaskSummary, rule: Rule): Promise<boolean> {
  const { root, actor } = session;
  const lock = task.uid === null ? undefined : tryTaskLock(root, task.uid);
  if (task.uid !== null && !lock) return false;
  try {
    const holder = { ...session, actor: { ...actor, name: task.claimedBy ?? '' } };
    if (isClaimOf(runner, task)) await changeByUid(holder, { uid: task.uid, taskId: task.id }, rule);
    return true;
  } catch (error) {
    // One task's file that is gone, broken or can't be written must not stop the runner.
    if (isPassing(error)) throw error;
    return true;
  } finally {
    lock?.release();
  }
}

/** A team's claim outlives its job if the board took no write as the job ended. No job has the lock of such a task. */
export async function freeStranded(session: Session, runner: RunnerStatus, claimed: TaskSummary[]): Promise<void> {
  const isRunning = ({ agentStatus }: Pick<TaskSummary, 'agentStatus'>): boolean => agentStatus === 'running';
  const rule: Rule = (task, context) => (isRunning(task) ? releaseOwn(task, context, COULD_NOT_GO_ON) : task);
  for (const task of claimed.filter(isRunning)) await freeTask(session, runner, task, rule);
}

const releaseKilled: Rule = (task, context) => releaseOwn(task, context, 'Its runner was killed.');

/**
 * A stash or a reset can hide a killed runner's claim, and bring it back later. So the runner is remembered for as long as
 * the board's versions are. One whose name others may use can't be, and is forgotten once the board is whole.
 */
async function retire({ root, runsSince }: Session, runner: RunnerStatus, board: StoredBoard): Promise<void> {
  const isRemembered = runner.isNameUnique && Date.now() - Date.parse(runner.startedAt) < KEPT_MS;
  if (isRemembered && runner.agents.length > 0) saveRunnerStatus(root, { ...runner, agents: [] });
  if (!isRemembered && !(await rewindOf(board, runsSince))) forgetRunner(root, runner.id);
}

/** Frees the tasks of runners that were killed. True if some are left to do later. `known` saves reading the board. */
export async function clearUpAfterKilled(session: Session, known: StoredBoard | undefined): Promise<boolean> {
  const { root } = session;
  const runners = recordedRunners(root);
  const alive = runners.filter(({ id }) => isRunnerAlive(root, id));
  const killed = runners.filter((runner) => !alive.includes(runner));
  if (killed.length === 0) return false;
  const board = (killed.every(({ isNameUnique }) => isNameUnique) && known) || (await readBoard(root));
  let isUnfinished = false;
  for (const runner of killed) {
    // A live runner may have been given the same name, and then it has the tasks that it lists.
    const ofNamesakes = taskIdsOf(alive.filter(({ name }) => name === runner.name));
    // A task that was being checked has no claim, and a live runner may have taken it up since.
    const [listed, takenUp] = [taskIdsOf([runner]), taskIdsOf(alive)];
    const held = [...board.open.values()].filter((task) =>
      isClaimOf(runner, task) ? !ofNamesakes.includes(task.id) : listed.includes(task.id) && !takenUp.includes(task.id),
    );
    const freed = [];
    for (const task of held) freed.push(await freeTask(session, runner, task, releaseKilled));
    if (freed.every(Boolean)) await retire(session, runner, board);
    else isUnfinished = true;
  }
  return isUnfinished;
}
