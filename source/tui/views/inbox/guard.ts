// A key that was pressed just as the item changed was meant for the old one, and must not settle the new one.

import type { Binding, State, Ui } from '../../state/state.ts';
import type { InboxItem } from './items.ts';
import { inboxState, selectedInboxItem } from './state.ts';

const REACTION_MILLISECONDS = 400;

/** What can't be undone is also kept from a key that repeats, after the person's own key brought it up. */
const isFinal = ({ kind, task }: InboxItem): boolean =>
  kind === 'permission' || kind === 'command' || (kind !== 'question' && Boolean(task?.branch ?? task?.plan));

/** Runs after every action. Going to an item by oneself clears `shown`, and so starts no wait. */
export function noteShownItem(ui: Ui): void {
  const item = selectedInboxItem(ui.state);
  const { shown } = inboxState.of(ui.state);
  if (
    shown?.identity.startsWith('question') &&
    !shown.identity.startsWith(`${item?.kind},${item?.id},`) &&
    ui.inputTurn !== ui.turn
  )
    inboxState.update(ui, { questionLeftAt: performance.now() });
  if (!item) {
    inboxState.update(ui, { shown: undefined });
    return;
  }
  const identity = [item.kind, item.id, item.task?.pendingRequestId, item.task?.submittedAt].join();
  const version =
    item.kind === 'review' || item.kind === 'blocked' ? ui.state.team.changes.get(item.id)?.version : undefined;
  const isOther = shown !== undefined && (shown.identity !== identity || (shown.version ?? version) !== version);
  const waits = isOther && (ui.inputTurn !== ui.turn || isFinal(item));
  const settlesFrom = waits ? performance.now() + REACTION_MILLISECONDS : isOther ? 0 : (shown?.settlesFrom ?? 0);
  inboxState.update(ui, {
    shown: { identity, version, settlesFrom },
    ...(shown?.identity !== identity && shown && { top: 0 }),
  });
}

/** A digit is then the start of an answer, and not the way to another view. */
export function hasJustLostQuestion(state: State): boolean {
  const { questionLeftAt, answering } = inboxState.of(state);
  return !answering && performance.now() < questionLeftAt + REACTION_MILLISECONDS;
}

/** For coming back to the Inbox by a key that settled something. */
export function distrustNextKey(ui: Ui): void {
  inboxState.update(ui, { shown: { identity: '', version: undefined, settlesFrom: 0 } });
}

/** Each refused key starts the wait again, so a key that is held down settles nothing more. */
export function settling(run: Binding['run']): Binding['run'] {
  return (ui, key) => {
    const { shown, answering } = inboxState.of(ui.state);
    if (ui.state.view !== 'inbox' || answering || !shown || performance.now() >= shown.settlesFrom) return run(ui, key);
    inboxState.update(ui, {
      shown: { ...shown, settlesFrom: Math.max(shown.settlesFrom, performance.now() + REACTION_MILLISECONDS / 4) },
    });
    ui.say('This item has only just come up. Read it, then press the key again.', 'attention');
  };
}
