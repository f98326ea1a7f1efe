import { BOARD_FILE, type Board, type Problem, taskFile } from '../model/board.ts';
import { cycleClosingEdges, dependencyPath, describeCycle } from '../model/dependencies.ts';
import { type EpicSummary, epicDefaults } from '../model/epic.ts';
import { listedFirst } from '../model/order.ts';
import type { TaskSummary } from '../model/summary.ts';
import { BoardFileError, boardGone, refuseLaterFormat } from './board-errors.ts';
import type { Digest } from './index/index-file.ts';
import { type ReadOptions, type Refreshed, refreshIndex } from './index/refresh.ts';
import { highestSeenId } from './local-state.ts';

/** A board with what only the store and its operations need. */
export type StoredBoard = Board & { highestId: number; digestOf: (id: number) => Digest | undefined };

const CYCLES_SPELLED_OUT = 10;

/** Problems that no single file shows. Also takes tasks out of epics that don't exist. */
function checkReferences(board: StoredBoard): void {
  const report = (id: number, field: 'epicId' | 'dependsOn', severity: Problem['severity'], reason: string): void => {
    const line = board.digestOf(id)?.lines?.[field === 'epicId' ? 0 : 1] ?? null;
    board.problems.push({ file: taskFile(id), line, field, severity, reason });
  };
  board.tasks.forEach((task, id) => {
    if (task.epicId !== null && !board.epics.has(task.epicId)) {
      report(
        id,
        'epicId',
        'warning',
        `There is no epic ${task.epicId}. Run \`agboard epic add ${task.epicId}\`, or remove the key.`,
      );
      board.tasks.set(id, { ...task, epicId: null });
    }
    for (const dependency of task.dependsOn) {
      if (board.tasks.has(dependency) || board.unreadable.has(dependency)) continue;
      report(
        id,
        'dependsOn',
        'warning',
        `There is no task ${dependency}. Run \`agboard edit ${id} --remove-depends-on ${dependency}\`.`,
      );
    }
  });
  cycleClosingEdges(board.tasks).forEach(([id, dependency], index) => {
    const path = index < CYCLES_SPELLED_OUT ? dependencyPath(board.tasks, [dependency], id) : undefined;
    const cycle = describeCycle(path ? [id, ...path] : [id, dependency, '…', id]);
    report(
      id,
      'dependsOn',
      'error',
      `Dependencies form a cycle: ${cycle}. Run \`agboard edit ${id} --remove-depends-on ${dependency}\`.`,
    );
  });
}

function assemble(root: string, { index, listing }: Refreshed): StoredBoard {
  const files = index.names.split('\n');
  const digests = index.digests();
  const { settings, faults: [fault] = [] } = (files[0] === BOARD_FILE && digests[0]) || {};
  if (!settings) throw fault ? new BoardFileError(root, fault) : boardGone(root);
  refuseLaterFormat(settings);

  const tasks = new Map<number, TaskSummary>();
  const epics: EpicSummary[] = [];
  const unreadable = new Map<number, Problem>();
  const problems: Problem[] = [];
  digests.forEach(({ task, epic, faults }, position) => {
    if (task) tasks.set(task.id, task);
    if (epic) epics.push(epic);
    if (!faults) return;
    const file = files[position] ?? '';
    const found = faults.map((each) => ({ file, ...each }));
    problems.push(...found);
    const [folder, id = ''] = file.split('/');
    if (folder === 'tasks' && !task && found[0]) unreadable.set(Number(id), found[0]);
    // A broken epic keeps its tasks together.
    if (folder === 'epics' && !epic) epics.push({ id, ...epicDefaults(id), priorityError: true });
  });

  let byId: Map<number | undefined, Digest> | undefined;
  const board: StoredBoard = {
    root,
    settings,
    version: index.version,
    epics: new Map(listedFirst(epics, settings.epicOrder).map((epic) => [epic.id, epic])),
    tasks,
    unreadable,
    problems: problems.concat(listing.strays),
    highestId: listing.highestId,
    digestOf(id) {
      byId ??= new Map(digests.map((digest) => [digest.task?.id, digest]));
      return byId.get(id);
    },
  };
  checkReferences(board);
  return board;
}

export async function readBoard(root: string, options?: ReadOptions): Promise<StoredBoard> {
  return assemble(root, await refreshIndex(root, options));
}

/** Much cheaper than the board. It says nothing of whether BOARD.md is valid. */
export async function readVersion(root: string, options?: ReadOptions): Promise<string> {
  return (await refreshIndex(root, options)).index.version;
}

export function nextTaskId(board: StoredBoard): number {
  return Math.max(board.highestId + 1, highestSeenId(board.root) + 1, board.settings.nextTaskId ?? 1);
}
