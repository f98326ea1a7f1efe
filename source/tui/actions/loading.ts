// Reads what the screen shows and the board's summaries lack.
import { type Board, epicFile } from '../../model/board.ts';
import { recentActivity } from '../../operations/reading/activity.ts';
import { readBodies } from '../../operations/reading/bodies.ts';
import { attachmentsOf, showEpic, showTask } from '../../operations/reading/show.ts';
import { needsBodies } from '../state/filter.ts';
import { panesOf } from '../state/layout.ts';
import { selectedEpic, selectedIndex, selectedTask } from '../state/selection.ts';
import type { Ui } from '../state/ui.ts';
import { setFilter } from './navigation.ts';

/** The timeline is read this many entries at a time, as the selection reaches its end. */
const ACTIVITY_PAGE = 200;

/** The board that each part was read for. */
const sources = new WeakMap<object, Board>();

const isFresh = (part: object | undefined, board: Board): boolean => part !== undefined && sources.get(part) === board;

function fresh<Part extends object>(part: Part, board: Board): Part {
  sources.set(part, board);
  return part;
}

function loadActivity(ui: Ui): void {
  const { board, view, activity, opened, cursors } = ui.state;
  const index = selectedIndex(ui.state, 'activity');
  const wantsMore = index === activity.length - 1 && activity.length % ACTIVITY_PAGE === 0;
  if (view !== 'activity' || (!wantsMore && isFresh(activity, board))) return;
  // At the top the timeline runs on; further down it holds still.
  const cursor = index > 0 || opened.length > 0 ? { id: activity[index]?.id, index } : undefined;
  const count = (Math.floor((index + 1) / ACTIVITY_PAGE) + 1) * ACTIVITY_PAGE;
  ui.update({ cursors: { ...cursors, activity: cursor }, activity: fresh(recentActivity(board, count), board) });
}

function loadEpic(ui: Ui): void {
  const { board, view, epic } = ui.state;
  const id = view === 'epics' ? selectedEpic(ui.state)?.epic?.id : undefined;
  if (!id || (epic?.id === id && isFresh(epic, board))) return;
  const isBroken = board.problems.some(({ file, severity }) => severity === 'error' && file === epicFile(id));
  ui.update({ epic: isBroken ? undefined : fresh(showEpic(board, id), board) });
}

/** Outside the queue of actions, so that keys are taken meanwhile. */
function loadBodies(ui: Ui): void {
  const { board, filter, bodies: known } = ui.state;
  if (!needsBodies(filter.text)) {
    if (known) ui.update({ bodies: undefined });
  } else if (!isFresh(known, board) && !ui.isReadingBodies) {
    ui.isReadingBodies = true;
    readBodies(board, known).then((bodies) =>
      ui.run(() => {
        ui.isReadingBodies = false;
        ui.update({ bodies: fresh(bodies, board) });
        if (ui.state.isFiltering) setFilter(ui, ui.state.filter);
      }),
    );
  }
}

async function loadTask(ui: Ui): Promise<void> {
  const { board, view, loaded } = ui.state;
  const id = view === 'inbox' || panesOf(ui.state).detail ? selectedTask(ui.state)?.id : undefined;
  if (!id || (loaded?.task.id === id && isFresh(loaded, board))) return;
  const task = await showTask(board.root, id);
  const attachments = attachmentsOf(board.root, id).map(({ name }) => name);
  ui.update({ loaded: fresh({ task, attachments }, board) });
}

export async function loadVisible(ui: Ui): Promise<void> {
  for (const load of [loadActivity, loadEpic, loadBodies, loadTask]) await load(ui);
}
