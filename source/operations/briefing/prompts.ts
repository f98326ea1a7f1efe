// What a prompt takes from the board.

import { type Board, type BoardSettings, type Project, projectOf } from '../../model/board.ts';
import { documentPath, progressTable, taskPath } from '../../model/reports/progress.ts';
import type { Actor } from '../../model/rules/context.ts';
import type { ProgressTable } from '../../model/schemas/views.ts';
import { conditionText } from '../../model/task.ts';
import { formatTime } from '../../model/time.ts';
import { type EpicView, type TaskView, taskView } from '../../model/views.ts';
import { readBoardTemplate, recallRendering, saveRendering, type Template } from '../../store/local/prompts.ts';
import { readBoard } from '../../store/reading/read-board.ts';
import { loadTask } from '../../store/reading/read-items.ts';
import { refuseOldId } from '../claims/renumbered.ts';
import { findEpicView } from '../reading/show.ts';
import { type Surroundings, surroundingsOf } from './surroundings.ts';

export { readBoardTemplate, recallRendering, type Template };

type Assigned = { task: (TaskView & { taskPath: string }) | null; epic: (EpicView & { documentPath: string }) | null };

type Briefing = Assigned &
  Surroundings & { project: Project & Pick<BoardSettings, 'check' | 'setup'>; progress: ProgressTable };

export function taskAndEpic(board: Board, taskId: number | undefined, actor: Actor | undefined): Assigned {
  const { root } = board;
  if (taskId === undefined) return { task: null, epic: null };
  refuseOldId(root, actor, taskId);
  const task = taskView(loadTask(root, taskId).value, board);
  const epic = task.epicId ? findEpicView(board, task.epicId) : undefined;
  return {
    task: { ...task, taskPath: taskPath(root, task.id) },
    epic: epic ? { ...epic, documentPath: documentPath(root, epic.id) } : null,
  };
}

/** `folder` is where the agent starts. */
export async function readBriefing(root: string, folder: string, taskId?: number, actor?: Actor): Promise<Briefing> {
  const board = await readBoard(root);
  const { task, epic } = taskAndEpic(board, taskId, actor);
  return {
    ...(await surroundingsOf(board, task ?? undefined, folder)),
    project: { ...projectOf(board.settings), check: board.settings.check, setup: board.settings.setup },
    task: task && { ...task, acceptance: task.acceptance.map((each) => ({ ...each, text: conditionText(each) })) },
    epic,
    progress: progressTable(board, formatTime()),
  };
}

/** Gives the rendering that stands, which is another's if two first calls raced. Undefined if none can be kept. */
export async function keepRendering(root: string, conversation: string, prompt: string): Promise<string | undefined> {
  const { acquireLock } = await import('../../store/writing/lock.ts');
  const lock = await acquireLock(root).catch(() => undefined);
  if (!lock) return undefined;
  try {
    return recallRendering(root, conversation) ?? (saveRendering(root, conversation, prompt) ? prompt : undefined);
  } finally {
    lock.release();
  }
}
