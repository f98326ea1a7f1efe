import type { Board } from '../../model/board.ts';
import type { Lane } from '../../model/task.ts';
import type { EpicView, TaskView } from '../../model/views.ts';
import type { ActivityEntry } from '../../operations/reading/activity.ts';
import type { Bodies } from '../../operations/reading/bodies.ts';
import { type Field, fieldOf } from '../text/field.ts';
import type { Dialog } from './dialogs.ts';

export type ViewName = 'board' | 'inbox' | 'epics' | 'activity' | 'archive';
export type EpicPane = 'epics' | 'members' | 'plan';
export type ListName = Lane | 'inbox' | 'epics' | 'members' | 'activity' | 'archive';
export type ItemId = number | string;
export type Size = { columns: number; rows: number };

/** A selection stays on its item, and falls back on its place when the item has gone. */
export type Cursor = { id: ItemId | undefined; index: number };

/** An opened task: its first visible line, and which of its conditions and links is selected. */
export type Reading = { id: number; top: number; stop: number };

export type LoadedTask = { task: TaskView; attachments: string[] };
export type AnswerDraft = { requestId: string | null; choiceId: string | undefined; note: Field };
export type Notice = { text: string; tone: 'good' | 'danger' | 'attention' | 'muted' };

export type State = {
  board: Board;
  branch: string | undefined;
  banner: string | undefined;
  now: number;
  size: Size;
  view: ViewName;
  lane: Lane;
  epicPane: EpicPane;
  cursors: Partial<Record<ListName, Cursor>>;
  marked: ReadonlySet<number>;
  filter: Field;
  isFiltering: boolean;
  /** The last one is on the screen; Escape returns to the one before. */
  opened: Reading[];
  /** The first visible line of the Inbox's item, or of an epic's plan. */
  top: number;
  answers: ReadonlyMap<number, AnswerDraft>;
  answering: { id: number; isTyping: boolean } | undefined;
  dialog: Dialog | undefined;
  notice: Notice | undefined;
  /** Why the board can't be read just now. The cards on the screen are the last that could. */
  outage: string | undefined;
  /** What the board's summaries leave out, read for whatever is on the screen. */
  loaded: LoadedTask | undefined;
  epic: EpicView | undefined;
  activity: ActivityEntry[];
  bodies: Bodies | undefined;
};

export function initialState(board: Board, size: Size, banner?: string): State {
  return {
    board,
    branch: undefined,
    banner,
    now: Date.now(),
    size,
    view: 'board',
    lane: 'todo',
    epicPane: 'epics',
    cursors: {},
    marked: new Set(),
    filter: fieldOf(),
    isFiltering: false,
    opened: [],
    top: 0,
    answers: new Map(),
    answering: undefined,
    dialog: undefined,
    notice: undefined,
    outage: undefined,
    loaded: undefined,
    epic: undefined,
    activity: [],
    bodies: undefined,
  };
}

/** What the keys act on. */
export type Focus = ViewName | EpicPane | 'detail' | 'filter' | 'answer' | Dialog['kind'];

/** Leaving aside any dialog on top. */
export function paneFocus(state: State): Focus {
  if (state.isFiltering) return 'filter';
  if (state.answering) return 'answer';
  if (state.opened.length > 0) return 'detail';
  return state.view === 'epics' ? state.epicPane : state.view;
}

export function focusOf(state: State): Focus {
  return state.dialog?.kind ?? paneFocus(state);
}
