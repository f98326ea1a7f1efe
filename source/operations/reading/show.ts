// Whole tasks and epics, read from their files.

import type { Board, EpicSummary, Problem } from '../../model/board.ts';
import { tryOr } from '../../model/errors.ts';
import { groupByEpic, membersOf } from '../../model/order.ts';
import { boardHeader } from '../../model/reports/progress.ts';
import type { Actor } from '../../model/rules/context.ts';
import type { BoardHeader } from '../../model/schemas/views.ts';
import { isOpen, summarize, type TaskSummary } from '../../model/summary.ts';
import { formatTime } from '../../model/time.ts';
import { type EpicView, epicView, type TaskView, taskView } from '../../model/views.ts';
import { hasLocalFacts, type Stage, stageInFile, stageOf } from '../../model/work/stage.ts';
import { hashOf } from '../../store/index/rebuild.ts';
import { firstFreeId, readBoard } from '../../store/reading/read-board.ts';
import { hasEpic, loadEpic, loadSettings, loadTask, tryLoadTask } from '../../store/reading/read-items.ts';
import { refuseOldId } from '../claims/renumbered.ts';
import { existingEpicId } from '../references.ts';

export { attachmentsOf } from '../../store/attachments.ts';

/** Reads only this task and those it depends on, so its cost doesn't grow with the board. */
export async function showTask(root: string, id: number, actor?: Actor): Promise<TaskView> {
  loadSettings(root);
  refuseOldId(root, actor, id);
  const task = loadTask(root, id).value;
  const open = new Map<number, TaskSummary>();
  const unreadable = new Set<number>();
  const unlanded = new Set<number>();
  for (const dependency of task.dependsOn) {
    const loaded = tryLoadTask(root, dependency);
    if (loaded === 'unreadable') unreadable.add(dependency);
    else if (loaded !== 'missing' && isOpen(loaded.value)) open.set(dependency, summarize(loaded.value));
    else if (loaded !== 'missing' && loaded.value.branch) unlanded.add(dependency);
  }
  return taskView(task, { open, unreadable, unlanded, epics: { has: (epicId) => hasEpic(root, epicId) } });
}

/** Only a task that has work or an agent costs a look at the whole board, and at this machine's runners. */
export async function showStage(root: string, task: TaskView): Promise<Stage> {
  if (!hasLocalFacts(task)) return stageInFile(task);
  const [{ readBoard }, { readLocalWork }] = await Promise.all([
    import('../../store/reading/read-board.ts'),
    import('../team/local.ts'),
  ]);
  const board = await readBoard(root);
  return stageOf(task, board, readLocalWork(board));
}

export function showEpic(board: Board, typedId: string): EpicView {
  const id = existingEpicId(board, typedId);
  return epicView(loadEpic(board.root, id).value, membersOf(board, id));
}

/** A broken epic is shown without its plan; the board's problems say why. */
function viewOf(root: string, epic: EpicSummary, members: TaskSummary[]): EpicView {
  const whole = tryOr(() => loadEpic(root, epic.id).value, { ...epic, body: '' });
  return epicView(whole, members);
}

export function epicViews(board: Board): EpicView[] {
  const members = groupByEpic(board, board.tasks.values());
  return [...board.epics.values()].map((epic) => viewOf(board.root, epic, members.get(epic.id) ?? []));
}

/** One of `epicViews`, without reading the others' files. */
export function findEpicView(board: Board, id: string): EpicView | undefined {
  const epic = board.epics.get(id);
  return epic && viewOf(board.root, epic, membersOf(board, id));
}

export type Snapshot = BoardHeader & { epics: EpicView[]; tasks: TaskView[]; nextTaskId: number; problems: Problem[] };

const TRIES = 3;

/** If writes never pause, the tasks may be newer than the cursor. A wait on that cursor returns at once, so is safe. */
export async function takeSnapshot(root: string): Promise<Snapshot> {
  for (let tries = 1; ; tries++) {
    const board = await readBoard(root);
    const tasks: TaskView[] = [];
    let isConsistent = true;
    for (const { id, archivedAt } of board.tasks.values()) {
      if (archivedAt) continue;
      const loaded = tryLoadTask(root, id);
      isConsistent &&= typeof loaded === 'object' && hashOf(loaded.bytes) === board.hashOf(id);
      if (typeof loaded === 'object') tasks.push(taskView(loaded.value, board));
    }
    if (isConsistent || tries === TRIES) {
      return {
        ...boardHeader(board, formatTime()),
        epics: epicViews(board),
        tasks,
        nextTaskId: firstFreeId(board),
        problems: board.problems,
      };
    }
  }
}
