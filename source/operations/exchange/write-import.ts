// Writes an import plan, in turns short enough for other writers to get theirs.

import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportPlan, ImportReport, PlannedEpic, PlannedTask } from '../../import/plan/import-plan.ts';
import { matchImported } from '../../import/plan/matching.ts';
import type { Warning } from '../../import/warnings.ts';
import { messageOf } from '../../model/errors.ts';
import { attachmentsOf, storeAttachment } from '../../store/attachments.ts';
import { type Transaction, transact } from '../../store/writing/transaction.ts';
import { epicPlacer, writeOrder } from './import-epics.ts';
import { idChooser, keepsIds, Outcome, refuseHiddenImports } from './import-outcome.ts';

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
