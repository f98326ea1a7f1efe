import type { Board } from '../../model/board.ts';
import type { Bodies } from '../../model/filter.ts';
import type { TaskView } from '../../model/views.ts';
import type { SyncSummary } from '../../operations/sync/summary.ts';
import type { Dialog } from '../dialogs/state.ts';
import type { Binding } from '../keys/binding.ts';
import { type Field, fieldOf } from '../text/field.ts';
import type { Team } from './team.ts';
import { NO_TEAM } from './team.ts';
import type { View } from './view.ts';

export type ItemId = number | string;
export type Size = { columns: number; rows: number };

/** A selection follows the item with this ID. If that item is gone, whichever is now at `index` is selected. */
export type Cursor = { id: ItemId | undefined; index: number };

/** An opened task: its first visible line, and which of its conditions and links is selected. */
export type Reading = { id: number; top: number; stop: number };

export type LoadedTask = { task: TaskView; attachments: string[] };
export type Job = { label: string; isHidden?: boolean };
export type Notice = { text: string; tone: 'good' | 'danger' | 'attention' | 'muted' };

/** What is typed after a key that failed to open its field. See keys/stray-typing.ts. */
type Stray = { refusal: Notice; key: string; binding: Binding | undefined; field: Field };

/** `goal` is the one that the scripted planner knows. `startTeam` stands in for the form, so that no real agent starts. */
export type Demo = { goal: string; startTeam: () => Promise<void> };

export type State = {
  board: Board;
  /** The person's name, if git knows one. */
  me: string | undefined;
  team: Team;
  branch: string | undefined;
  /** Only for a board with a branch of its own. */
  sync: SyncSummary | undefined;
  demo: Demo | undefined;
  /** The files from which git has taken uncommitted changes. */
  lostFiles: string[];
  now: number;
  size: Size;
  views: readonly View[];
  /** The name of the view that is shown. */
  view: string;
  /** What each view keeps for itself. See slice.ts. */
  slices: ReadonlyMap<object, object>;
  /** By the name of the list. */
  cursors: Record<string, Cursor | undefined>;
  marked: ReadonlySet<number>;
  filter: Field;
  isFiltering: boolean;
  /** The last one is on the screen; Escape returns to the one before. */
  opened: Reading[];
  dialog: Dialog | undefined;
  stray: Stray | undefined;
  notice: Notice | undefined;
  /** The slow work that is going on, oldest first. */
  jobs: Job[];
  /** Why the board can't be read just now. The cards on the screen are the last that could. */
  outage: string | undefined;
  /** What the board's summaries leave out, read for whatever is on the screen. */
  loaded: LoadedTask | undefined;
  bodies: Bodies | undefined;
};

export function initialState(views: readonly View[], board: Board, size: Size): State {
  return {
    board,
    me: undefined,
    team: NO_TEAM,
    branch: undefined,
    sync: undefined,
    demo: undefined,
    lostFiles: [],
    now: Date.now(),
    size,
    views,
    view: 'board',
    slices: new Map(),
    cursors: {},
    marked: new Set(),
    filter: fieldOf(),
    isFiltering: false,
    opened: [],
    jobs: [],
    dialog: undefined,
    stray: undefined,
    notice: undefined,
    outage: undefined,
    loaded: undefined,
    bodies: undefined,
  };
}
