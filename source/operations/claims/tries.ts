// The runner's writes. They go by uid, since a merge may renumber a task while its agent works.

import { type Context, record } from '../../model/rules/context.ts';
import { settle } from '../../model/rules/lanes.ts';
import * as tries from '../../model/rules/tries.ts';
import { assumeMended, submitInstead } from '../../model/rules/work.ts';
import { type Run, SUMMARY, type Task } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import { taskNotFound } from '../../store/board-errors.ts';
import { shorten } from '../../text/length.ts';
import { withoutSecrets } from '../concerns/secrets.ts';
import type { Session } from '../session.ts';
import { changeByUid, readByUid, type TaskKey } from '../workspace/by-uid.ts';

type Ending = Pick<tries.Try, 'historyLength' | 'isCleanExit'> & { hasChangedFiles?: boolean };
type Attempt = tries.Try & Ending;

const SUMMARY_LENGTH = 8000;

/** Submits the task for an agent that could only edit files: one that set it to Done by hand, or could not tick. */
function asMeant(task: Task, context: Context, { isCleanExit, hasChangedFiles }: Ending): Task {
  const mended = isCleanExit && hasChangedFiles ? assumeMended(task, context) : task;
  return settle(submitInstead(mended, context), context);
}

/** What `endTry` would find. `hasWritten` says whether the agent has added to the task's history. */
export async function outcomeOfTry(
  { root, actor }: Session,
  key: TaskKey,
  attempt: Ending,
): Promise<{ outcome: tries.TryOutcome; hasWritten: boolean }> {
  const task = await readByUid(root, key);
  if (!task) throw taskNotFound(key.taskId);
  const outcome = tries.outcomeOf(asMeant(task, { actor, now: formatTime() }, attempt), attempt);
  return { outcome, hasWritten: task.history.slice(attempt.historyLength).some(({ by }) => by === actor.name) };
}

const storable = (attempt: Attempt): Attempt => ({
  ...attempt,
  lastMessage: attempt.lastMessage && withoutSecrets(attempt.lastMessage),
});

/** Keeps the agent's last message as the summary, unless it is a failing client's error or repeats a question. */
function withSummary(task: Task, context: Context, attempt: Attempt): Task {
  const text = attempt.isCleanExit && attempt.lastMessage?.trim();
  if (!text || !['done', 'submitted', 'failed'].includes(tries.outcomeOf(task, attempt))) return task;
  return record(task, context, SUMMARY, shorten(text, SUMMARY_LENGTH));
}

export async function endTry(session: Session, key: TaskKey, given: Attempt): Promise<tries.TryOutcome> {
  const attempt = storable(given);
  let outcome: tries.TryOutcome = 'failed';
  await changeByUid(session, key, (task, context) => {
    const ended = tries.endTry(withSummary(asMeant(task, context, attempt), context, attempt), context, attempt);
    outcome = ended.outcome;
    return ended.task;
  });
  return outcome;
}

/** Counts a failure that was first blamed on the client, now that the same client has succeeded with another task. */
export async function countExcusedTry(session: Session, key: TaskKey, attempt: tries.Try): Promise<void> {
  await changeByUid(session, key, (task, context) =>
    task.agentStatus === 'idle' ? tries.endTry(task, context, storable(attempt)).task : task,
  );
}

/** Frees the task, and leaves the next step to the person. No try counts as failed. */
export async function askWhatNow(session: Session, key: TaskKey, trouble: string): Promise<void> {
  await changeByUid(session, key, (task, context) =>
    tries.askWhatNow(tries.releaseOwn(task, context, trouble), context, trouble),
  );
}

export async function releaseOwn(session: Session, key: TaskKey, reason: string): Promise<void> {
  await changeByUid(session, key, (task, context) => tries.releaseOwn(task, context, reason));
}

export async function addRun(session: Session, key: TaskKey, run: Run): Promise<void> {
  await changeByUid(session, key, (task) => ({ ...task, runs: [...task.runs, run] }));
}
