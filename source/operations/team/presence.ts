// A runner's own side: being seen by other processes, hearing from them, and clearing up after killed runners.
import { releaseOwn } from '../../model/rules/tries.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { RunnerRequest, RunnerStatus } from '../../model/team/work.ts';
import { isClaimOf } from '../../model/work/stage.ts';
import { ifPossible } from '../../store/files.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import type { WorkLock } from '../../store/work/locks.ts';
import {
  forgetRunner,
  isRunnerAlive,
  recordedRunners,
  saveRunnerStatus,
  takeRequests,
  tryRunnerLock,
} from '../../store/work/runners.ts';
import { changeTask } from '../change.ts';
import type { Session } from '../session.ts';
import { tryTaskLock } from '../workspace/held-work.ts';
import { taskIdsOf } from './agents.ts';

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

/** False while the killed runner's agent or check is still ending. */
async function freeTask(session: Session, runner: RunnerStatus, task: TaskSummary): Promise<boolean> {
  const { root, actor } = session;
  const lock = task.uid === null ? undefined : tryTaskLock(root, task.uid);
  if (task.uid !== null && !lock) return false;
  try {
    const holder = { ...session, actor: { ...actor, name: task.claimedBy ?? '' } };
    if (isClaimOf(runner, task))
      await changeTask(holder, task.id, (whole, context) => releaseOwn(whole, context, 'Its runner was killed.'));
    return true;
  } finally {
    lock?.release();
  }
}

/** Frees the tasks of runners that were killed. True if some are left to do later. */
export async function clearUpAfterKilled(session: Session): Promise<boolean> {
  const { root } = session;
  const runners = recordedRunners(root);
  let isUnfinished = false;
  for (const runner of runners.filter(({ id }) => !isRunnerAlive(root, id))) {
    const alive = runners.filter(({ id }) => isRunnerAlive(root, id));
    // A live runner may have been given the same name, and then it has the tasks that it lists.
    const ofNamesakes = taskIdsOf(alive.filter(({ name }) => name === runner.name));
    // A task that was being checked has no claim, and a live runner may have taken it up since.
    const [listed, takenUp] = [taskIdsOf([runner]), taskIdsOf(alive)];
    const held = [...(await readBoard(root)).open.values()].filter((task) =>
      isClaimOf(runner, task) ? !ofNamesakes.includes(task.id) : listed.includes(task.id) && !takenUp.includes(task.id),
    );
    const freed = [];
    for (const task of held) freed.push(await freeTask(session, runner, task));
    if (freed.every(Boolean)) forgetRunner(root, runner.id);
    else isUnfinished = true;
  }
  return isUnfinished;
}
