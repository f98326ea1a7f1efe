// The one way that operations write: under the lock, with the finishing rule after every change.

import { BoardError, isBoardError } from '../model/errors.ts';
import { tickedTasks } from '../model/readiness.ts';
import { type Context, isAgent, type Rule } from '../model/rules/context.ts';
import { settle } from '../model/rules/lanes.ts';
import type { Task } from '../model/task.ts';
import { formatTime } from '../model/time.ts';
import { type TaskView, taskView } from '../model/views.ts';
import { type Transaction, transact } from '../store/writing/transaction.ts';
import { handOutObstacle } from './claims/paused-checkout.ts';
import { noteAgentsId, refuseOldId } from './claims/renumbered.ts';
import { personName } from './people.ts';
import type { Session } from './session.ts';
import { syncSoon } from './sync/background.ts';

/**
 * `task` is for showing. `before` and `after` are as stored, for undoing; a new task has no `before`.
 * A new task is `provisional` while a synced board's remote has not accepted its ID.
 */
export type TaskChange = {
  task: TaskView;
  before: Task | null;
  after: Task;
  provisional?: true;
  /** For an approved plan: its drafts, and how many of their commands still need approval. */
  released?: TaskChange[];
  unapproved?: number;
};

async function settleTickedTasks(transaction: Transaction, keepGoing: () => boolean = () => true): Promise<void> {
  const ticked = tickedTasks(transaction.board);
  if (ticked.length === 0 || (await handOutObstacle(transaction.root))) return;
  for (const { id } of ticked) {
    if (!keepGoing()) return;
    try {
      transaction.updateTask(id, (task) => settle(task, { now: formatTime() }));
    } catch {
      // The command's own change is written, so this failure must not fail it. The next write tries this task again.
    }
  }
}

/** Tasks that were ticked in their files are finished afterwards, so that a refused request changes nothing. */
export async function writeWithoutSync<T>(
  session: Session,
  work: (transaction: Transaction, context: Context) => T | Promise<T>,
): Promise<T> {
  const obstacle = isAgent(session) && session.isRepeatable && (await handOutObstacle(session.root));
  if (obstacle) throw obstacle;
  const keepWaiting = (): boolean => {
    session.onBusy?.();
    return true;
  };
  // Git is asked while the board is being read.
  const name = session.actor.kind === 'human' ? personName(session.root) : undefined;
  const workAndSettle = async (transaction: Transaction): Promise<T> => {
    if (session.runsSince !== undefined || session.actor.teamTaskId !== undefined) {
      await (await import('./recovery/rewound-board.ts')).requireWholeBoard(session, transaction.board);
      transaction.isPinned = true;
    }
    const result = await work(transaction, { actor: session.actor, personName: await name, now: formatTime() });
    await settleTickedTasks(transaction);
    return result;
  };
  return transact(session.root, workAndSettle, keepWaiting);
}

/** A synced board sends the change in the background. */
export async function write<T>(
  session: Session,
  work: (transaction: Transaction, context: Context) => T | Promise<T>,
): Promise<T> {
  const result = await writeWithoutSync(session, work);
  await syncSoon(session.root);
  return result;
}

/** For a task that the caller named. An agent may mean another by that ID, if its own was renumbered. */
export function applyRule(transaction: Transaction, context: Context, id: number, rule: Rule): TaskChange {
  refuseOldId(transaction.root, context.actor, id);
  return applyRuleToFound(transaction, context, id, rule);
}

/** For a task that was just found on the board, so that its ID can't be out of date. */
export function applyRuleToFound(transaction: Transaction, context: Context, id: number, rule: Rule): TaskChange {
  const { before, after } = transaction.updateTask(id, (task) => settle(rule(task, context), context));
  noteAgentsId(transaction.root, context.actor, after);
  return { task: taskView(after, transaction.board), before, after };
}

export function changeTask(session: Session, id: number, rule: Rule): Promise<TaskChange> {
  return write(session, (transaction, context) => applyRule(transaction, context, id, rule));
}

/** For the live hook and an open board, which finish ticked tasks without any other write. */
export function finishTicked(root: string, keepGoing?: () => boolean): Promise<void> {
  return transact(root, (transaction) => settleTickedTasks(transaction, keepGoing), keepGoing);
}

/** Among several tasks, a refusal must say which one it is about. */
function namingTask(error: unknown, id: number): unknown {
  if (!isBoardError(error) || new RegExp(`\\btasks?[ /]${id}\\b`, 'i').test(error.message)) return error;
  return new BoardError(error.code, `Task ${id}: ${error.message}`, error.reason);
}

/** One refusal leaves all the tasks unchanged. */
export async function applyToAll(
  transaction: Transaction,
  context: Context,
  ids: number[],
  rule: Rule,
): Promise<TaskChange[]> {
  for (const id of ids) refuseOldId(transaction.root, context.actor, id);
  const change = (task: Task): Task => settle(rule(task, context), context);
  const changes = await transaction.updateTasks(ids, change, ids.length > 1 ? namingTask : (error) => error);
  for (const { after } of changes) noteAgentsId(transaction.root, context.actor, after);
  return changes.map(({ before, after }) => ({ task: taskView(after, transaction.board), before, after }));
}
