// Every change goes through here, so that it can be undone and the next key sees its result.
import type { Board } from '../../model/board.ts';
import type { UndoStep } from '../../operations/editing/undo.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import type { Session } from '../../operations/session.ts';
import { plural } from '../../text/numbers.ts';
import { writeInOrder } from '../jobs/background.ts';
import { selectedIndex, selectIndex, viewOf } from '../state/focus.ts';
import type { Ui } from '../state/state.ts';
import type { Team } from '../state/team.ts';
import type * as Operations from './operations.ts';

const MAX_UNDO = 100;

export const idsOf = (tasks: Array<{ id: number }>): number[] => tasks.map(({ id }) => id);

export function nameTasks(tasks: Array<{ id: number }>): string {
  return tasks.length === 1 ? `task ${tasks[0]?.id}` : plural(tasks.length, 'task');
}

/** The first frame is drawn before these are loaded. */
export const loadOperations = (): Promise<typeof Operations> => import('./operations.ts');

/** Undoing a plan's approval makes its tasks drafts again. */
const withReleased = (step: UndoStep): UndoStep[] => [step, ...(('released' in step && step.released) || [])];

type Tools = { operations: typeof Operations; session: Session; record: (...steps: UndoStep[]) => void };
type Work = (tools: Tools) => Promise<string | undefined>;

/**
 * `work` records its steps and says what it did. If it is refused halfway, the steps so far can still be undone.
 * Work with no steps is remembered too, so that undo says so and doesn't take back the change before it.
 */
export async function change(ui: Ui, work: Work): Promise<void> {
  const { undoStack } = ui;
  const operations = await loadOperations();
  const { isIdle } = operations;
  const steps: UndoStep[] = [];
  let label: string | undefined;
  const workAndRemember = async (session: Session): Promise<void> => {
    try {
      label = await work({ operations, session, record: (...more) => steps.push(...more.flatMap(withReleased)) });
      if (steps.length > 0 && steps.every(isIdle)) label = undefined;
    } finally {
      if (label || !steps.every(isIdle)) undoStack.push({ label: label ?? 'Your last change.', steps });
      if (undoStack.length > MAX_UNDO) undoStack.shift();
    }
  };
  try {
    await writeInOrder(ui, workAndRemember);
    if (label) ui.say(label);
    else if (steps.length > 0) ui.say('Nothing was changed.', 'muted');
  } finally {
    const taskIds = steps.flatMap((step) => ('task' in step ? [step.task.id] : []));
    await refreshBoard(ui, steps.length > 0 && taskIds.length === steps.length ? taskIds : undefined);
  }
}

function pinSelections(ui: Ui): void {
  for (const { list } of viewOf(ui.state).panes) {
    if (list) ui.update(selectIndex(ui.state, list, selectedIndex(ui.state, list)));
  }
}

export function showTeam(ui: Ui, changes: Partial<Team>): void {
  pinSelections(ui);
  const before = ui.state;
  ui.update({ team: { ...before.team, ...changes } });
  for (const view of before.views) view.onTeamChange?.(ui, before);
}

/** Shows a newer board. Each selection stays on its item. */
export function showBoard(ui: Ui, board: Board): void {
  if (board === ui.state.board) return;
  pinSelections(ui);
  const before = ui.state;
  // A card that went into or out of the archive can no longer be seen, so it loses its mark.
  const stays = (id: number): boolean => board.tasks.get(id)?.archivedAt === before.board.tasks.get(id)?.archivedAt;
  ui.update({ board, marked: new Set([...before.marked].filter(stays)), now: Date.now() });
  for (const view of before.views) view.onBoardChange?.(ui, before);
}

/** After the person's own change, without waiting for the file event. Naming its tasks spares a look at every file. */
export async function refreshBoard(ui: Ui, taskIds?: number[]): Promise<void> {
  if (!ui.session) return;
  const changedFolders = taskIds && new Set(taskIds.map((id) => `tasks/${id}`));
  ui.latestBoard = await readBoard(ui.session.root, { changedFolders, savesRarely: true });
  showBoard(ui, ui.latestBoard);
}
