// Writes an import plan, in turns short enough for other writers to get theirs.
import { setTimeout as sleep } from 'node:timers/promises';
import { renderTask } from '../../format/render.ts';
import type { ImportPlan, ImportReport, PlannedEpic, PlannedTask } from '../../import/plan/import-plan.ts';
import { matchImported } from '../../import/plan/matching.ts';
import { type Board, taskFile } from '../../model/board.ts';
import { BoardError, isBoardError, messageOf } from '../../model/errors.ts';
import { attachmentsOf, storeAttachment } from '../../store/attachments.ts';
import { firstFreeId, readBoard } from '../../store/read-board.ts';
import { readBrokenTaskText } from '../../store/task-text.ts';
import { type Transaction, transact } from '../../store/writing/transaction.ts';
import { epicPlacer, writeOrder } from './import-epics.ts';

export type OnProgress = (done: number, total: number) => void;

const TURN_MS = 700;
/** Longer than a waiting writer sleeps between two tries for the lock. */
const PAUSE_MS = 50;

/** An imported task whose file is broken can't be matched with its source, so it would be imported a second time. */
function refuseHiddenImports(board: Board, tool: string): void {
  const id = [...board.unreadable.keys()].find((each) =>
    readBrokenTaskText(board.root, each).includes(`tool: ${tool}`),
  );
  if (id === undefined) return;
  const reason = 'Mend it first, so that it is not imported twice: `agboard doctor` gives the line.';
  throw new BoardError('file_invalid', `${taskFile(id)} came from an import, and can't be read.`, reason);
}

/** What became of each planned task. */
class Outcome {
  readonly created = new Set<PlannedTask>();
  readonly refused = new Set<PlannedTask>();
  readonly warnings: string[];

  constructor(readonly plan: ImportPlan) {
    this.warnings = [...plan.warnings];
  }

  /** A task that the board can't hold is reported. A failing disk stops the import. */
  attempt(planned: PlannedTask, create: () => void): void {
    try {
      create();
    } catch (error) {
      if (!isBoardError(error) || error.code !== 'invalid_value') throw error;
      this.refused.add(planned);
      this.warnings.push(`${planned.place}: Skipped. ${error.message}`);
      return;
    }
    this.created.add(planned);
    const lost = planned.dependsOn.filter((dependency) => this.refused.has(dependency));
    const lines = [...planned.warnings, ...lost.map(({ task }) => `Its dependency ${task.source?.id} was skipped.`)];
    for (const line of lines) this.warnings.push(`${planned.place}: ${line}`);
  }

  report(ids: ReadonlyMap<PlannedTask, number>, tasks: Board['tasks']): ImportReport {
    const retitled = [...ids]
      .filter(([{ task }, id]) => tasks.get(id)?.title !== task.title)
      .map(([{ place }, id]) => `${place}: Skipped. It is here as task ${id}, under another title.`);
    return {
      imported: this.created.size,
      skipped: this.plan.skipped + this.plan.tasks.length - this.created.size,
      warnings: [...this.warnings, ...retitled],
    };
  }
}

/**
 * An unused board takes over the source's project ID, and says whether task IDs can be kept.
 * `nextTaskId` is raised before any task is written, so that no other writer takes an ID that is still to come.
 */
function adoptIdentity(transaction: Transaction, { project }: ImportPlan): boolean {
  const { board } = transaction;
  const { id, createdAt = null, nextTaskId: floor = null } = project;
  if (id && board.tasks.size === 0 && firstFreeId(board) === 1) {
    transaction.updateSettings((old) => ({ ...old, id, createdAt: createdAt ?? old.createdAt, nextTaskId: floor }));
  }
  return board.settings.id === id;
}

/** Gives a function that picks a task's ID, given the next free one. */
function idChooser({ tasks, unreadable }: Board, keepsIds: boolean): (wish: number, next: number) => number {
  // A task may depend on an ID that doesn't exist. Skip those, or it would come to depend on an imported task.
  const named = new Set([...tasks.values()].flatMap((task) => task.dependsOn));
  return (wish, next) => {
    if (keepsIds && wish > 0 && !tasks.has(wish) && !unreadable.has(wish)) return wish;
    let id = next;
    while (named.has(id)) id++;
    return id;
  };
}

function copyAssets(transaction: Transaction, { assets, place }: PlannedTask, id: number, warnings: string[]): void {
  if (assets.length === 0) return;
  const present = new Set(attachmentsOf(transaction.root, id).map(({ name }) => name));
  for (const asset of assets.filter(({ name }) => !present.has(name))) {
    let content: Buffer;
    try {
      content = asset.read();
    } catch (error) {
      warnings.push(`${place}: assets/${asset.name} was not copied. ${messageOf(error)}`);
      continue;
    }
    storeAttachment(transaction, id, asset.name, content);
  }
}

/** Uses `transact` and not `write`, which would also finish the board's ticked tasks on every turn. */
export async function writeImport(root: string, plan: ImportPlan, onProgress: OnProgress): Promise<ImportReport> {
  const outcome = new Outcome(plan);
  const placed = new Map<PlannedEpic, string | null>();
  const epicOf = new Map(plan.epics.flatMap((epic) => epic.members.map((member) => [member, epic] as const)));
  let done = 0;

  function takeTurn(transaction: Transaction): ImportReport | undefined {
    const { board } = transaction;
    refuseHiddenImports(board, plan.tool);
    // Matched afresh in each turn, since another import of the same source may be running.
    const ids = matchImported(plan.tasks, board.tasks);
    const chooseId = idChooser(board, adoptIdentity(transaction, plan));
    const place = epicPlacer(transaction, ids, placed);
    // Opening a turn costs by the board's size, so turns grow with it and the whole stays linear.
    const end = Date.now() + Math.max(TURN_MS, board.tasks.size / 4);

    for (const epic of plan.epics.slice(placed.size)) {
      if (Date.now() > end) return undefined;
      placed.set(epic, place(epic));
    }
    for (const planned of plan.tasks.slice(done)) {
      if (Date.now() > end) return undefined;
      const epic = epicOf.get(planned);
      if (!ids.has(planned)) {
        outcome.attempt(planned, () => {
          const created = transaction.createTask((next) => ({
            ...planned.task,
            id: chooseId(planned.task.id, next),
            epicId: (epic && placed.get(epic)) ?? null,
            dependsOn: planned.dependsOn.flatMap((dependency) => ids.get(dependency) ?? []),
          }));
          ids.set(planned, created.id);
        });
      }
      const id = ids.get(planned);
      if (id) copyAssets(transaction, planned, id, outcome.warnings);
      onProgress(++done, plan.tasks.length);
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

/** The report that writing would give. `root` is undefined when there is no board yet. */
export async function previewImport(root: string | undefined, plan: ImportPlan): Promise<ImportReport> {
  const board = root === undefined ? undefined : await readBoard(root, { savesNothing: true });
  if (board) refuseHiddenImports(board, plan.tool);
  const tasks = board?.tasks ?? new Map();
  const ids = matchImported(plan.tasks, tasks);
  const outcome = new Outcome(plan);
  for (const planned of plan.tasks) {
    if (!ids.has(planned)) outcome.attempt(planned, () => renderTask(planned.task));
  }
  return outcome.report(ids, tasks);
}
