// Keeps the state in step with the files.
import type { Board } from '../../model/board.ts';
import { readBoard } from '../../operations/reading/lists.ts';
import { inboxOf } from '../state/lists.ts';
import { selectCard, selectedCardId, selectedInboxItem, selectedIndex, selectIndex } from '../state/selection.ts';
import type { ListName, State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';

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
  // A card that has gone into the archive, or out of it, is out of sight, and no action may reach it.
  const stays = (id: number): boolean => board.tasks.get(id)?.archivedAt === before.tasks.get(id)?.archivedAt;
  const marked = new Set([...ui.state.marked].filter(stays));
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
