// Putting a planner's result on the board. A first plan is a revision of nothing.
import { isDeepStrictEqual } from 'node:util';
import { epicDefaults } from '../../model/board.ts';
import { refuseCycle } from '../../model/dependencies.ts';
import { BoardError } from '../../model/errors.ts';
import { bridged, draftsOf, isProposed } from '../../model/plans/drafts.ts';
import { epicMarks, hasOwnWords, revisedEpic, revisedTask, taskMarks } from '../../model/plans/edits.ts';
import type { EpicText, Proposed } from '../../model/plans/result.ts';
import { type BatchItem, checkItem, dependenciesFirst } from '../../model/requests/batch.ts';
import { createTask } from '../../model/rules/content.ts';
import { type Context, record } from '../../model/rules/context.ts';
import { epicIdFrom, freeEpicId } from '../../model/rules/epics.ts';
import { submit } from '../../model/rules/lanes.ts';
import { commentsOf, NO_PLAN, type Plan, type Task } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import { taskNotFound } from '../../store/board-errors.ts';
import { readBoard, type StoredBoard } from '../../store/reading/read-board.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import type { Transaction } from '../../store/writing/transaction.ts';
import { plural } from '../../text/numbers.ts';
import { write } from '../change.ts';
import { requireTasks } from '../references.ts';
import type { Session } from '../session.ts';
import { removeWithin } from '../tasks/archive.ts';
import { freeIds } from '../tasks/batch.ts';
import { findTask, type TaskKey } from '../workspace/by-uid.ts';

/** A task of the plan. One that the person added has no marks, and one that they removed or archived has no task. */
export type Member = Plan['tasks'][number] & { task: Task | undefined };

export function membersOfPlan(board: StoredBoard, planning: Pick<Task, 'plan'>): Member[] {
  const proposed = planning.plan?.tasks ?? [];
  const idOf = new Map(
    [...board.tasks.values()].flatMap(({ id, uid, archivedAt }) => (archivedAt ? [] : [[uid ?? `#${id}`, id]])),
  );
  const added = draftsOf(planning, board)
    .map(({ id, uid }) => ({ key: `task-${id}`, uid: uid ?? `#${id}`, marks: '' }))
    .filter(({ uid }) => !proposed.some((each) => each.uid === uid));
  return [...proposed, ...added].map((entry) => {
    const id = idOf.get(entry.uid);
    return { ...entry, task: id === undefined ? undefined : loadTask(board.root, id).value };
  });
}

/** A planner may leave keys out, or choose new ones, and then the title tells which task it means. */
function matchItems(items: BatchItem[], members: Member[]): Array<Member | undefined> {
  const left = new Set(members);
  const take = (isMeant: (member: Member) => boolean): Member | undefined => {
    const member = [...left].find(isMeant);
    if (member) left.delete(member);
    return member;
  };
  return items
    .map(({ key, task }) => take((member) => member.key === (key ?? task.title)))
    .map((member, index) => member ?? take(({ task }) => task?.title === items[index]?.task.title));
}

type Changes = {
  created: Task[];
  /** By ID. Each gives the revised draft from its latest version. */
  revisions: Map<number, (current: Task) => Task>;
  removed: number[];
  /** Drafts that the planner left out, and that hold words of the person's. */
  spared: number[];
  entries: Plan['tasks'];
};

/** Throws if the result doesn't fit the board. It writes nothing. */
function changesFor(board: StoredBoard, context: Context, planning: Task, items: BatchItem[], epicId: string): Changes {
  const members = membersOfPlan(board, planning);
  const matched = matchItems(items, members);
  const nextId = freeIds(board);
  // A task that the person dropped stays dropped. It gets a number below 1, by which `bridged` knows it.
  const ids = matched.map((member, index) => (member ? (member.task?.id ?? -index) : nextId()));
  const needs = (item: BatchItem): number[] => [
    ...(item.task.dependsOn ?? []),
    ...item.waitsFor.map((index) => ids[index] ?? 0),
  ];
  const dropped = new Map(items.map((item) => [-item.index, needs(item)]));
  const versions = dependenciesFirst(items).map((item) => {
    checkItem(item.name, () => requireTasks(board, item.task.dependsOn ?? []));
    const dependsOn = bridged(needs(item), (id) => dropped.get(id));
    const input = { review: board.settings.review, ...item.task, epicId, isDraft: true, dependsOn };
    return { item, member: matched[item.index], proposed: createTask(ids[item.index] ?? 0, context, input) };
  });
  const created = versions.flatMap(({ member, proposed }) => (member ? [] : proposed));
  const nameOf = (id: number): string =>
    (board.tasks.get(id) ?? created.find((task) => task.id === id))?.uid ?? `#${id}`;

  const revisions: Changes['revisions'] = new Map();
  const graph = new Map<number, { dependsOn: number[] }>([
    ...board.open,
    ...created.map((task) => [task.id, task] as const),
  ]);
  for (const { member, proposed } of versions) {
    if (!member?.task || !isProposed(member.task)) continue;
    const revise = (current: Task): Task => revisedTask(member.marks, current, proposed, nameOf);
    revisions.set(proposed.id, revise);
    graph.set(proposed.id, revise(member.task));
  }
  // The result has no circle, but may close one with a dependency that the person added.
  for (const { item, proposed } of versions)
    checkItem(item.name, () => refuseCycle({ tasks: graph }, proposed.id, graph.get(proposed.id)?.dependsOn ?? []));

  const leftOut = members.flatMap(({ task, ...entry }) => (task && !ids.includes(task.id) ? { task, entry } : []));
  const drafts = leftOut.filter(({ task }) => isProposed(task) && task.epicId === epicId);
  const spared = drafts.filter(
    ({ task, entry }) => hasOwnWords(entry.marks, task, nameOf) || commentsOf(task).length > 0,
  );
  const removed = drafts.filter((each) => !spared.includes(each));
  const entries = versions.map(({ item, member, proposed }) => ({
    key: item.key ?? item.task.title,
    uid: member?.uid ?? nameOf(proposed.id),
    marks: taskMarks(proposed, nameOf),
  }));
  return {
    created,
    revisions,
    removed: removed.map(({ task }) => task.id),
    spared: spared.map(({ task }) => task.id),
    entries: [
      ...entries,
      ...leftOut.flatMap((each) => (each.entry.marks && !removed.includes(each) ? each.entry : [])),
    ],
  };
}

function planningTask(board: StoredBoard, key: TaskKey): Task {
  const found = findTask(board, key);
  if (!found) throw taskNotFound(key.taskId);
  return loadTask(board.root, found.id).value;
}

function epicIdFor(board: StoredBoard, { plan }: Task, { name }: EpicText): string {
  return plan?.epicId && board.epics.has(plan.epicId) ? plan.epicId : freeEpicId(epicIdFrom(name), board.epics);
}

/** Throws what the planner has to mend. */
export async function checkProposed({ root, actor }: Session, key: TaskKey, { epic, items }: Proposed): Promise<void> {
  const board = await readBoard(root);
  const planning = planningTask(board, key);
  changesFor(board, { actor, now: formatTime() }, planning, items, epicIdFor(board, planning, epic));
}

function writeEpic(transaction: Transaction, { now }: Context, planning: Task, id: string, epic: EpicText): void {
  if (transaction.board.epics.has(id)) {
    transaction.updateEpic(id, (current) => {
      const { name, plan } = revisedEpic(planning.plan?.marks ?? '', { name: current.name, plan: current.body }, epic);
      return { ...current, name, body: plan };
    });
    return;
  }
  // The planning task names the epic first, so that after a crash the next result finds the drafts and adds none twice.
  transaction.updateTask(planning.id, (task) => ({ ...task, plan: { ...(task.plan ?? NO_PLAN), epicId: id } }));
  transaction.createEpic({
    id,
    ...epicDefaults(id),
    name: epic.name,
    createdAt: now,
    priorityError: false,
    body: epic.plan,
  });
}

/** Makes or revises the epic and its drafts, and submits the planning task. */
export function propose(session: Session, key: TaskKey, { epic, items }: Proposed): Promise<void> {
  return write(session, async (transaction, context) => {
    const { board } = transaction;
    const planning = planningTask(board, key);
    if (planning.claimedBy !== session.actor.name)
      throw new BoardError('task_claimed', `Task ${planning.id} was taken from its planner.`, 'Its plan is left out.');
    const epicId = epicIdFor(board, planning, epic);
    const { created, revisions, removed, spared, entries } = changesFor(board, context, planning, items, epicId);
    writeEpic(transaction, context, planning, epicId, epic);
    await transaction.createTasks((create) => created.map((task) => create(() => task)));
    for (const [id, revise] of revisions) {
      transaction.updateTask(id, (task) => {
        const revised = revise(task);
        const isSame = isDeepStrictEqual(
          { ...revised, body: revised.body.trim() },
          { ...task, body: task.body.trim() },
        );
        return isSame ? task : record(revised, context, 'edit', 'Revised by the planner.');
      });
    }
    for (const id of removed) removeWithin(transaction, context, id);
    const kept =
      spared.length > 0
        ? ` It left out ${spared.map((id) => `#${id}`).join(', ')}, which you wrote in, so that stays.`
        : '';
    transaction.updateTask(planning.id, (task) => {
      const plan = { epicId, marks: epicMarks(epic), tasks: entries };
      // Its conditions are the reasons for which it was sent back, and this revision is the answer to them.
      const acceptance = task.acceptance.map((condition) => ({ ...condition, done: true }));
      const reason = `Proposed ${plural(draftsOf({ plan }, board).length, 'task')} in the epic ${epicId}.${kept}`;
      return submit({ ...task, plan, acceptance, review: true }, context, reason);
    });
  });
}
