// The epics of an import, and the order of its tasks.

import type { ImportPlan, PlannedEpic, PlannedTask } from '../../import/plan/import-plan.ts';
import { extendOrder } from '../../import/plan/matching.ts';
import { append } from '../../model/append.ts';
import { groupByEpic } from '../../model/order.ts';
import { freeEpicId } from '../../model/rules/epics.ts';
import { isOpen, type TaskSummary } from '../../model/summary.ts';
import type { Transaction } from '../../store/writing/transaction.ts';

type TaskIds = ReadonlyMap<PlannedTask, number>;

/** Gives a function that finds or creates the board's epic for a planned one. `placed` holds those done so far. */
export function epicPlacer(
  transaction: Transaction,
  ids: TaskIds,
  placed: ReadonlyMap<PlannedEpic, string | null>,
): (planned: PlannedEpic) => string | null {
  const { board } = transaction;
  const used = new Set(placed.values());
  const byName = new Map<string, string[]>();
  for (const { id, name } of board.epics.values()) append(byName, name, id);

  function place({ epic, members }: PlannedEpic): string | null {
    const arrived = members.flatMap((member) => board.tasks.get(ids.get(member) ?? 0) ?? []);
    const homes = new Set(arrived.map((task) => task.epicId));
    const namesakes = (byName.get(epic.name) ?? []).filter((id) => !used.has(id));
    // An epic that was renamed here is known by its tasks.
    const known = namesakes.find((id) => homes.has(id)) ?? namesakes[0] ?? [...homes].find((id) => id && !used.has(id));
    if (known && arrived.length > 0) return known;
    if (arrived.length > 0 && arrived.length === members.length) return null;
    if (known) {
      transaction.updateEpic(known, (old) =>
        old.body.includes(epic.body) ? old : { ...old, body: `${old.body}\n\n${epic.body}`.trim() },
      );
      return known;
    }
    const id = freeEpicId(epic.id, board.epics);
    transaction.createEpic({ ...epic, id });
    return id;
  }

  return (planned) => {
    const id = place(planned);
    used.add(id);
    return id;
  };
}

/** The imported epics follow the board's own. As with tasks, a run that added nothing leaves a written order alone. */
function writeEpicOrder(transaction: Transaction, imported: string[], hasNewTasks: boolean): void {
  const { epics, settings } = transaction.board;
  const isListed = new Set(settings.epicOrder);
  const newcomers = new Set(imported.filter((id) => !isListed.has(id)));
  if (newcomers.size === 0 || (!hasNewTasks && newcomers.size < imported.length)) return;
  const epicOrder = [...[...epics.keys()].filter((id) => !newcomers.has(id)), ...newcomers];
  transaction.updateSettings((old) => ({ ...old, epicOrder }));
}

/**
 * Appends the imported tasks to their epics' orders. If this run added no task, an order that a person may have
 * edited is left alone: it is written only where it lists none of them, as after an interrupted import.
 */
export function writeOrder(
  transaction: Transaction,
  plan: ImportPlan,
  ids: TaskIds,
  placed: ReadonlyMap<PlannedEpic, string | null>,
  hasNewTasks: boolean,
): void {
  const groups = groupByEpic(transaction.board, transaction.board.tasks.values());

  const fromSource = new Set(ids.values());

  function orderOf(listed: number[], group: TaskSummary[], members: PlannedTask[], parent?: PlannedTask): number[] {
    const present = new Set(group.map((task) => task.id));
    const imported = new Set(members.flatMap((member) => ids.get(member) ?? []).filter((id) => present.has(id)));
    const isListed = new Set(listed);
    const newcomers = [...imported].filter((id) => !isListed.has(id));
    if (newcomers.length === 0 || (!hasNewTasks && newcomers.length < imported.size)) return listed;
    const own = [...present].filter((id) => !fromSource.has(id));
    return extendOrder([...new Set([...listed, ...own])], newcomers, parent && ids.get(parent));
  }

  for (const [{ members, parent }, id] of placed) {
    const summary = id === null ? undefined : transaction.board.epics.get(id);
    if (!summary || summary.priorityError) continue;
    const priority = orderOf(summary.priority, groups.get(id) ?? [], members, parent);
    if (priority !== summary.priority) transaction.updateEpic(summary.id, (epic) => ({ ...epic, priority }));
  }
  if (plan.ordersEpics)
    writeEpicOrder(
      transaction,
      [...placed.values()].filter((id) => id !== null),
      hasNewTasks,
    );
  const open = (groups.get(null) ?? []).filter(isOpen);
  const listed = transaction.board.settings.priority;
  const priority = orderOf(listed, open, plan.unassigned);
  const ranked = new Set(priority);
  const current = open.filter(({ id }) => ranked.has(id));
  if (priority !== listed && priority.some((id, index) => id !== current[index]?.id)) {
    transaction.updateSettings((settings) => ({ ...settings, priority }));
  }
}
