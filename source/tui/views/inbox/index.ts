import type { Board } from '../../../model/board.ts';
import { loadSelectedTask } from '../../actions/loading.ts';
import type { Ui } from '../../state/ui.ts';
import type { View } from '../../state/view.ts';
import { putNoteBack, rescueNote, unsentNotes } from './answering.ts';
import { InboxView } from './inbox-view.tsx';
import { INBOX_KEYS } from './keys.ts';
import { ANSWER, INBOX } from './panes.ts';
import { inboxState, leaveItem, ownInboxOf, selectedInboxItem } from './state.ts';

function announceQuestions(ui: Ui, before: Board): void {
  const asked = ownInboxOf(ui.state).findLast(({ task }) => {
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

export const inboxView: View = {
  name: 'inbox',
  tab: 'Inbox',
  Component: InboxView,
  panes: [INBOX, ANSWER],
  focus: (state) => (inboxState.of(state).answering ? ANSWER : INBOX),
  keys: INBOX_KEYS,
  detailBeside: 'never',
  load: loadSelectedTask,
  unsent: { list: unsentNotes, putBack: putNoteBack },
  onSwitchView: leaveItem,
  onBoardChange(ui, before) {
    const id = selectedInboxItem(before)?.id;
    rescueNote(ui);
    if (selectedInboxItem(ui.state)?.id !== id) inboxState.update(ui, { top: 0 });
    if (ui.state.board.root === before.board.root) announceQuestions(ui, before.board);
  },
};
