import type { Problem } from '../../model/board.ts';
import { type BoardHeader, boardHeader } from '../../model/reports/progress.ts';
import { formatTime } from '../../model/time.ts';
import { type EpicView, type TaskView, taskView } from '../../model/views.ts';
import { hashOf } from '../../store/index/rebuild.ts';
import { firstFreeId, readBoard } from '../../store/reading/read-board.ts';
import { tryLoadTask } from '../../store/reading/read-items.ts';
import { epicViews } from './show.ts';

export type Snapshot = BoardHeader & { epics: EpicView[]; tasks: TaskView[]; nextTaskId: number; problems: Problem[] };

const TRIES = 3;

/** On a board that never rests, tasks may be newer than the cursor. A wait on it then returns at once, missing nothing. */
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
