// Keeps the state in step with the files.
import type { Board } from '../../model/board.ts';
import { epicFile } from '../../model/board.ts';
import { plural } from '../../model/text.ts';
import { recentActivity } from '../../operations/activity.ts';
import { listAttachments } from '../../operations/attachments.ts';
import { readBoard } from '../../operations/lists.ts';
import { showEpic, showTask } from '../../operations/show.ts';
import { panesOf } from '../state/layout.ts';
import { inboxOf } from '../state/lists.ts';
import {
  selectCard,
  selectedCardId,
  selectedEpic,
  selectedInboxItem,
  selectedIndex,
  selectedTask,
  selectIndex,
} from '../state/selection.ts';
import type { ListName, State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';

/** The timeline is read this many entries at a time, as the selection reaches its end. */
const ACTIVITY_PAGE = 200;
const LISTS: Record<State['view'], ListName[]> = {
  board: ['todo', 'doing', 'done'],
  inbox: ['inbox'],
  epics: ['epics', 'members'],
  activity: [],
  archive: ['archive'],
};

function announceQuestions(ui: Ui, before: Board): void {
  const asked = inboxOf(ui.state).findLast(({ task }) => {
    const was = before.tasks.get(task.id);
    return (
      task.agentStatus === 'pending' &&
      (was?.agentStatus !== 'pending' || was.pendingRequestId !== task.pendingRequestId)
    );
  })?.task;
  if (!asked || asked.isSample) return;
  const text = `${asked.claimedBy ?? 'An agent'} asks about task ${asked.id}: ${asked.question ?? asked.title}`;
  ui.host.notify(text);
  if (ui.state.view !== 'inbox' && !ui.state.dialog) ui.say(text, 'attention');
}

/** Shows a newer board. Each selection stays on its item, and the Board's follows its card into another lane. */
export function showBoard(ui: Ui, board: Board): void {
  const before = ui.state.board;
  if (board === before) return;
  const cardId = selectedCardId(ui.state);
  const itemId = selectedInboxItem(ui.state)?.id;
  for (const list of LISTS[ui.state.view]) ui.update(selectIndex(ui.state, list, selectedIndex(ui.state, list)));
  const marked = new Set([...ui.state.marked].filter((id) => board.tasks.has(id)));
  ui.update({ board, marked, now: Date.now() });
  ui.update(selectCard(ui.state, cardId));
  if (ui.state.answering && !board.tasks.has(ui.state.answering.id)) ui.update({ answering: undefined });
  if (selectedInboxItem(ui.state)?.id !== itemId) ui.update({ top: 0 });
  if (board.root === before.root) announceQuestions(ui, before);
}

/** After the person's own change, without waiting for the file event. Naming its tasks spares a look at every file. */
export async function refreshBoard(ui: Ui, taskIds?: number[]): Promise<void> {
  if (!ui.session) return;
  const changedFolders = taskIds && new Set(taskIds.map((id) => `tasks/${id}`));
  ui.latestBoard = await readBoard(ui.session.root, { changedFolders, savesRarely: true });
  showBoard(ui, ui.latestBoard);
}

/** The board that each part was read for. */
const sources = new WeakMap<object, Board>();

/** Reads what the screen shows and the board's summaries lack. */
export async function loadVisible(ui: Ui): Promise<void> {
  const { board, view, loaded, epic, activity } = ui.state;
  const isFresh = (part: object | undefined): boolean => part !== undefined && sources.get(part) === board;
  const fresh = <Part extends object>(part: Part): Part => {
    sources.set(part, board);
    return part;
  };
  const waiting = inboxOf(ui.state).filter(({ kind }) => kind === 'question').length;
  ui.host.setTitle(`${waiting > 0 ? `▲ ${plural(waiting, 'question')} · ` : ''}${board.settings.name} · agboard`);

  const index = selectedIndex(ui.state, 'activity');
  const wantsMore = index === activity.length - 1 && activity.length % ACTIVITY_PAGE === 0;
  if (view === 'activity' && (wantsMore || !isFresh(activity))) {
    // At the top the timeline runs on; further down it holds still.
    const cursor = index > 0 || ui.state.opened.length > 0 ? { id: activity[index]?.id, index } : undefined;
    const count = (Math.floor((index + 1) / ACTIVITY_PAGE) + 1) * ACTIVITY_PAGE;
    ui.update({ cursors: { ...ui.state.cursors, activity: cursor }, activity: fresh(recentActivity(board, count)) });
  }
  const epicId = view === 'epics' ? selectedEpic(ui.state)?.epic?.id : undefined;
  const isBroken = board.problems.some(({ file, severity }) => severity === 'error' && file === epicFile(epicId ?? ''));
  if (epicId && !isBroken && !(epic?.id === epicId && isFresh(epic))) {
    ui.update({ epic: fresh(showEpic(board, epicId)) });
  }
  const taskId = view === 'inbox' || panesOf(ui.state).detail ? selectedTask(ui.state)?.id : undefined;
  if (taskId && !(loaded?.task.id === taskId && isFresh(loaded))) {
    ui.update({
      loaded: fresh({
        task: await showTask(board.root, taskId),
        attachments: listAttachments(board.root, taskId).map(({ name }) => name),
      }),
    });
  }
}
