import { clamp } from '../../../text/numbers.ts';
import { selectedIn } from '../../state/focus.ts';
import { bodyArea } from '../../state/layout.ts';
import { type Area, createSlice, type List, type State, type Ui } from '../../state/state.ts';
import type { Field } from '../../text/field.ts';
import { type InboxItem, inboxItems, isOwnItem } from './items.ts';

export type AnswerDraft = { requestId: string | null; choiceId: string | undefined; note: Field };

type InboxState = {
  /** The first visible line of the selected item. */
  top: number;
  /** By task. */
  answers: ReadonlyMap<number, AnswerDraft>;
  answering: { id: number; isTyping: boolean } | undefined;
  /** The item on the screen, and the time before which a key can't have been meant for it. See guard.ts. */
  shown: { identity: string; version: string | undefined; settlesFrom: number } | undefined;
  /** When a question last left the screen by itself. */
  questionLeftAt: number;
  /** The end of the log of a task whose agents have failed. */
  log: { requestId: string | null; id: number; text: string } | undefined;
};

export const inboxState = createSlice<InboxState>({
  top: 0,
  answers: new Map(),
  answering: undefined,
  shown: undefined,
  questionLeftAt: -Infinity,
  log: undefined,
});

export const inboxOf = (state: State): InboxItem[] =>
  inboxItems(state.board, state.team, state.now, state.me, inboxState.of(state).answering?.id);

/** What is counted and announced. */
export const ownInboxOf = (state: State): InboxItem[] => inboxOf(state).filter((item) => isOwnItem(item, state.me));

export const leaveItem = (ui: Ui): void => inboxState.update(ui, { top: 0, answering: undefined, shown: undefined });

export const INBOX_LIST: List<InboxItem> = {
  name: 'inbox',
  items: inboxOf,
  ignoresSecondClick: true,
  onSelect: leaveItem,
};

export function selectedInboxItem(state: State): InboxItem | undefined {
  return state.view === 'inbox' ? selectedIn(state, INBOX_LIST) : undefined;
}

const INBOX_BESIDE_FROM = 110;

/** The list is beside the item on a wide screen, above it on others, and left out on a very short one. */
export function inboxPanes(state: State): { list?: Area; item: Area; isBeside: boolean } {
  const { width, height } = bodyArea(state);
  if (width >= INBOX_BESIDE_FROM) {
    const listWidth = Math.floor(width / 3);
    return { list: { width: listWidth, height }, item: { width: width - listWidth, height }, isBeside: true };
  }
  if (height < 16) return { item: { width, height }, isBeside: false };
  const listHeight = 2 + clamp(inboxOf(state).length, 1, Math.floor(height / 5));
  return { list: { width, height: listHeight }, item: { width, height: height - listHeight }, isBeside: false };
}
