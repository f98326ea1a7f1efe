// What a person decides about a plan: to approve it, or to discard it.
import { membersOf } from '../../model/order.ts';
import { bridged, draftsOf } from '../../model/plans/drafts.ts';
import { type Context, type Rule, record } from '../../model/rules/context.ts';
import { refuseArchived, requirePerson } from '../../model/rules/guards.ts';
import { inLane, isArchivedUnfinished } from '../../model/rules/lanes.ts';
import { NO_PLAN, type Task } from '../../model/task.ts';
import { needsApproval, taskCommands } from '../../model/team/trust.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { readApprovals } from '../../store/work/approvals.ts';
import { readShownCommands, savePlanConversation } from '../../store/work/plans.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { plural } from '../../text/numbers.ts';
import { applyRule, applyToAll, type TaskChange, write } from '../change.ts';
import type { Session } from '../session.ts';
import { draftStranded, removeWithin } from '../tasks/archive.ts';
import { approveCommands } from '../trust/approve.ts';

/** Applies `move` to the tasks, and releases the drafts of the `approved` ones among them. All are written or none. */
export async function moveAndRelease(
  session: Session,
  transaction: Transaction,
  context: Context,
  { ids, approved, move }: { ids: number[]; approved: number[]; move: Rule },
): Promise<TaskChange[]> {
  const { board } = transaction;
  const planOf = new Map(
    approved.flatMap((id) => draftsOf(loadTask(board.root, id).value, board).map((draft) => [draft.id, id] as const)),
  );
  for (const id of ids) planOf.delete(id);
  const release: Rule = (task) => {
    const dependsOn = bridged(task.dependsOn, (id) => {
      const other = board.tasks.get(id);
      return other?.epicId === task.epicId && isArchivedUnfinished(other) ? other.dependsOn : undefined;
    });
    const reason = `Released, since the plan of task ${planOf.get(task.id)} was approved.`;
    return record({ ...task, isDraft: false, dependsOn }, context, 'edit', reason);
  };
  // The drafts are written first, so that after a crash the plan is still there to be approved.
  const changes = await applyToAll(transaction, context, [...planOf.keys(), ...ids], (task) =>
    (planOf.has(task.id) ? release : move)(task, context),
  );
  const moved = changes.slice(planOf.size);
  for (const change of moved.filter(({ after }) => approved.includes(after.id))) {
    change.released = changes.filter(({ after }) => planOf.get(after.id) === change.after.id);
    change.unapproved = await approveShown(session, change.after, change.released);
  }
  return moved;
}

/** Gives how many commands still wait, since they were added or changed after the person last saw the plan. */
async function approveShown(session: Session, { uid }: Task, released: TaskChange[]): Promise<number> {
  const approvals = readApprovals(session.root);
  const waiting = released.flatMap(({ after }) => taskCommands(after, approvals)).filter(needsApproval);
  const shown = session.mayApprove && uid ? readShownCommands(session.root, uid) : [];
  const seen = waiting.filter(({ command, status }) => status === 'new' && shown.includes(command));
  if (seen.length > 0) await approveCommands(session, seen);
  return waiting.length - seen.length;
}

/** Drafts that the person added stay. The planning task becomes a draft, or a team would plan it again at once. */
export async function discardPlan(session: Session, id: number): Promise<TaskChange & { removed: number[] }> {
  requirePerson(session, 'discard a plan');
  const discarded = await write(session, async (transaction, context) => {
    const { board } = transaction;
    const planning = loadTask(board.root, id).value;
    refuseArchived(planning);
    const { epicId, tasks } = planning.plan ?? NO_PLAN;
    const removed = (epicId ? membersOf(board, epicId) : [])
      .filter((task) => task.isDraft && !task.branch && !task.startedAt && tasks.some(({ uid }) => uid === task.uid))
      .map((task) => task.id);
    await draftStranded(transaction, context, removed);
    for (const each of removed) removeWithin(transaction, context, each);
    if (epicId && board.epics.has(epicId) && membersOf(board, epicId).length === 0) transaction.removeEpic(epicId);
    const change = applyRule(transaction, context, id, (task) => {
      const acceptance = task.acceptance.map((condition) => ({ ...condition, done: false }));
      const emptied = { ...inLane(task, 'todo', context.now), isDraft: true, plan: NO_PLAN, acceptance };
      return record(emptied, context, 'discard', `Discarded the plan, and removed ${plural(removed.length, 'draft')}.`);
    });
    return { ...change, removed };
  });
  if (discarded.after.uid) savePlanConversation(session.root, discarded.after.uid, null);
  return discarded;
}
