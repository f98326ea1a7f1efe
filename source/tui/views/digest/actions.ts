import { formatTime } from '../../../model/time.ts';
import { loadOperations } from '../../actions/changes.ts';
import { showView } from '../../actions/navigation.ts';
import { openSelectedTask } from '../../detail/actions.ts';
import { isFresh, markFresh } from '../../state/freshness.ts';
import { resetSelection, selectedIn, selectId } from '../../state/selection.ts';
import type { Ui } from '../../state/ui.ts';
import { INBOX_LIST, inboxOf } from '../inbox/state.ts';
import { DIGEST_LIST, digestState } from './state.ts';

const DAY_MILLISECONDS = 86_400_000;
/** A board that is killed can't note its end, so the time is also noted now and then. */
const SEEN_MILLISECONDS = 60_000;

export function showDigest(ui: Ui): void {
  digestState.update(ui, { digest: undefined });
  resetSelection(ui, DIGEST_LIST);
  showView(ui, 'digest');
}

export async function loadDigest(ui: Ui): Promise<void> {
  const { board } = ui.state;
  const { digest, absence } = digestState.of(ui.state);
  if (isFresh(digest, board)) return;
  const { readDigest } = await loadOperations();
  const since = digest?.since ?? absence ?? formatTime(new Date(Date.now() - DAY_MILLISECONDS));
  digestState.update(ui, { digest: markFresh(await readDigest(board, since), board) });
}

/** Shows what agents did while the board was closed, unless the person has already begun something. */
export async function welcomeBack(ui: Ui): Promise<void> {
  const { lastSeen, markSeen, readAbsence } = await loadOperations();
  const { board, dialog } = ui.state;
  const absence = lastSeen(board.root);
  const mark = (): void => markSeen(board.root);
  const timer = setInterval(mark, SEEN_MILLISECONDS).unref();
  ui.leaving.signal.addEventListener('abort', () => {
    clearInterval(timer);
    mark();
  });
  const digest = absence ? await readAbsence(board, absence) : undefined;
  if (!digest) return;
  digestState.update(ui, { digest: markFresh(digest, board), absence });
  if (dialog || ui.inputTurn > 0) ui.say('Agents worked while you were away. Press W to see.', 'attention');
  else showView(ui, 'digest');
}

/** What waits is settled in the Inbox. */
export function openDigestItem(ui: Ui): void {
  const item = selectedIn(ui.state, DIGEST_LIST);
  const waiting = item && inboxOf(ui.state).find(({ taskId }) => taskId === item.taskId);
  if (!waiting) {
    openSelectedTask(ui);
    return;
  }
  showView(ui, 'inbox');
  ui.update(selectId(ui.state, INBOX_LIST, waiting.id));
}
