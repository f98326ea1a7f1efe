import type { Board } from '../../../model/board.ts';
import { concerns } from '../../../model/people.ts';
import { isSilent } from '../../../model/readiness.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { compareText } from '../../../model/time.ts';
import { openOf } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import { selectedIn } from '../../state/selection.ts';
import { createSlice } from '../../state/slice.ts';
import type { State } from '../../state/state.ts';
import type { Ui } from '../../state/ui.ts';
import type { List } from '../../state/view.ts';
import type { Field } from '../../text/field.ts';

export type InboxItem = { id: number; kind: 'question' | 'review' | 'silent'; task: TaskSummary; since: string | null };

export type AnswerDraft = { requestId: string | null; choiceId: string | undefined; note: Field };

type InboxState = {
  /** The first visible line of the selected item. */
  top: number;
  /** By task. */
  answers: ReadonlyMap<number, AnswerDraft>;
  answering: { id: number; isTyping: boolean } | undefined;
};

export const inboxState = createSlice<InboxState>({ top: 0, answers: new Map(), answering: undefined });

const inboxFor = rememberLast(
  (board: Board, now: number, me: string | undefined, answeredId: number | undefined): InboxItem[] => {
    const open = openOf(board);
    const items = (
      kind: InboxItem['kind'],
      tasks: TaskSummary[],
      key: 'askedAt' | 'submittedAt' | 'updatedAt',
    ): InboxItem[] =>
      tasks
        .map((task): InboxItem => ({ id: task.id, kind, task, since: task[key] }))
        .sort((a, b) => compareText(a.since, b.since) || a.id - b.id);
    // A question stays while its answer is being typed, even if it has been withdrawn.
    const answered = answeredId === undefined ? undefined : board.tasks.get(answeredId);
    const others = open.filter((task) => task !== answered);
    const asking = [...others.filter((task) => task.agentStatus === 'pending'), ...(answered ? [answered] : [])];
    const submitted = others.filter((task) => task.submittedAt);
    const silent = others.filter((task) => isSilent(task, now));
    const all = [
      ...items('question', asking, 'askedAt'),
      ...items('review', submitted, 'submittedAt'),
      ...items('silent', silent, 'updatedAt'),
    ];
    // Other people's items come last, where they can still be dealt with when their owner is away.
    return all.sort((a, b) => Number(concerns(b.task, me)) - Number(concerns(a.task, me)));
  },
);

export const inboxOf = (state: State): InboxItem[] =>
  inboxFor(state.board, state.now, state.me, inboxState.of(state).answering?.id);

/** What is counted and announced: the items that are the person's own or nobody's. */
export const ownInboxOf = (state: State): InboxItem[] => inboxOf(state).filter(({ task }) => concerns(task, state.me));

export const leaveItem = (ui: Ui): void => inboxState.update(ui, { top: 0, answering: undefined });

export const INBOX_LIST: List<InboxItem> = {
  name: 'inbox',
  items: inboxOf,
  ignoresSecondClick: true,
  onSelect: leaveItem,
};

export function selectedInboxItem(state: State): InboxItem | undefined {
  return state.view === 'inbox' ? selectedIn(state, INBOX_LIST) : undefined;
}
