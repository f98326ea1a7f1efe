// Writes an import plan, in turns short enough for other writers to get theirs.

import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportPlan, ImportReport, PlannedEpic, PlannedTask } from '../../import/plan/import-plan.ts';
import { extendOrder, matchImported } from '../../import/plan/matching.ts';
import type { Warning } from '../../import/warnings.ts';
import { messageOf } from '../../model/errors.ts';
import { groupByEpic } from '../../model/order.ts';
import { append } from '../../model/records.ts';
import { freeEpicId } from '../../model/rules/epics.ts';
import { isOpen, type TaskSummary } from '../../model/summary.ts';
import { attachmentsOf, storeAttachment } from '../../store/attachments.ts';
import { type Transaction, transact } from '../../store/writing/transaction.ts';
import { idChooser, keepsIds, Outcome, refuseHiddenImports } from './import-outcome.ts';

// The epics of an import, and the order of its tasks.

type TaskIds = ReadonlyMap<PlannedTask, number>;

/** Gives a function that finds or creates the board's epic for a planned one. `placed` holds those done so far. */
function epicPlacer(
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
    // An epic that was renamed since the last import is found through the tasks that were imported into it.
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
function writeOrder(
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
  const epicIds = [...placed.values()].filter((id) => id !== null);
  if (plan.ordersEpics) writeEpicOrder(transaction, epicIds, hasNewTasks);
  const open = (groups.get(null) ?? []).filter(isOpen);
  const listed = transaction.board.settings.priority;
  const priority = orderOf(listed, open, plan.unassigned);
  const ranked = new Set(priority);
  const current = open.filter(({ id }) => ranked.has(id));
  if (priority !== listed && priority.some((id, index) => id !== current[index]?.id)) {
    transaction.updateSettings((settings) => ({ ...settings, priority }));
  }
}

export type OnProgress = (done: number, total: number) => void;

/** Their files are synced together. */
const TASKS_AT_ONCE = 200;
const TURN_MS = 700;
/** Longer than a waiting writer sleeps between two tries for the lock. */
const PAUSE_MS = 50;

/** `nextTaskId` is raised before any task is written, so that no other writer takes an ID that is still to come. */
function adoptIdentity(transaction: Transaction, { project }: ImportPlan): void {
  const { id, createdAt, nextTaskId = null } = project;
  if (!id || transaction.board.settings.id === id) return;
  transaction.updateSettings((old) => ({ ...old, id, createdAt: createdAt ?? old.createdAt, nextTaskId }));
}

function copyAssets(transaction: Transaction, { assets, place }: PlannedTask, id: number, warnings: Warning[]): void {
  if (assets.length === 0) return;
  const present = new Set(attachmentsOf(transaction.root, id).map(({ name }) => name));
  for (const asset of assets.filter(({ name }) => !present.has(name))) {
    let content: Buffer;
    try {
      content = asset.read();
    } catch (error) {
      warnings.push({ kind: 'other', text: `${place}: assets/${asset.name} was not copied. ${messageOf(error)}` });
      continue;
    }
    storeAttachment(transaction, id, asset.name, content);
  }
}

/** Uses `transact` and not `write`, which would also finish the board's ticked tasks on every turn. */
export async function writeImport(root: string, plan: ImportPlan, onProgress?: OnProgress): Promise<ImportReport> {
  const outcome = new Outcome(plan);
  const placed = new Map<PlannedEpic, string | null>();
  const epicOf = new Map(plan.epics.flatMap((epic) => epic.members.map((member) => [member, epic] as const)));
  let done = 0;

  async function takeTurn(transaction: Transaction): Promise<ImportReport | undefined> {
    const { board } = transaction;
    refuseHiddenImports(board, plan.tool);
    // Matched afresh in each turn, since another import of the same source may be running.
    const ids = matchImported(plan.tasks, board.tasks);
    const isKept = keepsIds(board, plan);
    if (isKept) adoptIdentity(transaction, plan);
    const chooseId = idChooser(board, isKept);
    const place = epicPlacer(transaction, ids, placed);
    // Opening a turn costs by the board's size, so turns grow with it and the whole stays linear.
    const end = Date.now() + Math.max(TURN_MS, board.tasks.size / 4);

    for (const epic of plan.epics.slice(placed.size)) {
      if (Date.now() > end) return undefined;
      placed.set(epic, place(epic));
    }
    while (done < plan.tasks.length) {
      if (Date.now() > end) return undefined;
      // Groups grow with what is done, so that an interrupted import has at most a quarter of its work to do again.
      const group = plan.tasks.slice(done, done + Math.max(1, Math.min(TASKS_AT_ONCE, Math.floor(done / 4))));
      await transaction.createTasks((create) => {
        for (const planned of group.filter((each) => !ids.has(each))) {
          const epic = epicOf.get(planned);
          outcome.attempt(planned, () => {
            const created = create((next) => ({
              ...planned.task,
              id: chooseId(planned.task.id, next),
              epicId: (epic && placed.get(epic)) ?? null,
              dependsOn: planned.dependsOn.flatMap((dependency) => ids.get(dependency) ?? []),
            }));
            ids.set(planned, created.id);
          });
        }
      });
      for (const planned of group) {
        const id = ids.get(planned);
        if (id) copyAssets(transaction, planned, id, outcome.warnings);
        done++;
        onProgress?.(done, plan.tasks.length);
      }
    }
    writeOrder(transaction, plan, ids, placed, outcome.created.size > 0);
    return outcome.report(ids, board.tasks);
  }

  for (;;) {
    const report = await transact(root, takeTurn);
    if (report) return report;
    await sleep(PAUSE_MS);
  }
}
