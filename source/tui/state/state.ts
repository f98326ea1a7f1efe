// The board's state, the `Ui` that holds it, and what a view and a key are. Each is defined in terms of the others.
import type { ReactElement } from 'react';
import type { Board, Problem } from '../../model/board.ts';
import { toBoardError } from '../../model/errors.ts';
import type { Bodies } from '../../model/filter.ts';
import type { TaskView } from '../../model/views.ts';
import type { UndoStep } from '../../operations/editing/undo.ts';
import type { Unsent } from '../../operations/editing/unsent.ts';
import type { Session } from '../../operations/session.ts';
import type { SyncSummary } from '../../operations/sync/summary.ts';
import type { Dialog, Form } from '../dialogs/state.ts';
import type { KeyPress, Mouse, Paste, Rgb } from '../terminal/parse-input.ts';
import type { Program } from '../terminal/programs.ts';
import { type Field, fieldOf } from '../text/field.ts';
import { ActionQueue } from './action-queue.ts';
import { NO_TEAM, type Team } from './team.ts';

export type ItemId = number | string;
export type Area = { width: number; height: number };
export type Size = { columns: number; rows: number };

/** A selection follows the item with this ID. If that item is gone, whichever is now at `index` is selected. */
type Cursor = { id: ItemId | undefined; index: number };

/** An opened task: its first visible line, and which of its conditions and links is selected. */
export type Reading = { id: number; top: number; stop: number };

export type LoadedTask = { task: TaskView; attachments: string[] };
type Job = { label: string; isHidden?: boolean };
export type Notice = { text: string; tone: 'good' | 'danger' | 'attention' | 'muted' };

/** What is typed after a key that failed to open its field. See keys/handle-input.ts. */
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
  /** What each view keeps for itself. See `createSlice`. */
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

/** The keys for tasks act on `taskId`, or on `id` if that is a number. `problem` marks a file with an error. */
export type Item = { id: ItemId; taskId?: number | undefined; problem?: Problem };

/** Items of which one is selected. */
export type List<Each extends Item = Item> = {
  /** Its key in `state.cursors`. */
  name: string;
  items: (state: State) => readonly Each[];
  /** Roughly, so that a page key moves by a screen. One by default. */
  linesPerItem?: number;
  /** Otherwise a click on the selected item opens it. */
  ignoresSecondClick?: boolean;
  /** The selection went to another item. */
  onSelect?: (ui: Ui) => void;
  /** The mouse was used on it, so it should take the focus. */
  onPoint?: (ui: Ui) => void;
};

/** Shared keys: for getting around, for acting on the selected task, and for marking and ordering cards. */
type KeySet = 'navigation' | 'task' | 'cards';

/** A part of the screen that can have the focus. */
export type Pane = {
  name: string;
  keySets: KeySet[];
  list?: List;
  /** It shows the list's selected item, so the list itself is drawn as out of focus. */
  showsItem?: boolean;
  /** The footer offers no Esc here, since the person has not gone into anything. */
  isOutermost?: boolean;
  /** These two replace moving the list's selection. Both are given a number of lines, which is negative for up. */
  scroll?: (ui: Ui, lines: number) => void;
  turnPage?: (ui: Ui, lines: number) => void;
  /** Replaces opening the selected task, for Enter and a second click. */
  open?: (ui: Ui) => void;
  /** The tasks among which J and K move that one, where the pane groups them. */
  peersOf?: (state: State, id: number) => number[] | undefined;
  /** Keys are text here, unless a binding takes them. */
  isField?: boolean;
  /** Gets pastes, and in a field the keys that no binding takes. */
  type?: (ui: Ui, typed: KeyPress | Paste) => void | Promise<void>;
};

/** Where a key works: in one pane, or in every pane that takes that set of keys. */
type Place = Pane | KeySet | 'anywhere';

/** An entry in the footer. Low ranks come first and are the last to be dropped. Rank 0 is pinned at the end. */
export type Hint = [rank: number, keys: string, label: string, when?: (state: State) => boolean];

export type Binding = {
  keys: string[];
  on: Place[];
  help: string;
  run: (ui: Ui, key: string) => void | Promise<void>;
  /** How the help writes the keys, where listing them all would be noise. */
  shown?: string;
  /** For the help's first page, where neither `help` nor `hint` is short and clear enough. */
  brief?: [keys: string, text: string];
  /** The help's first page leaves the key out unless this passes, though it would do or say something. */
  isUseful?: (state: State) => boolean;
  /** The key does this only if the test passes. Otherwise a later binding gets it. */
  when?: (state: State, key: string) => boolean;
  /** The person's next keys are text, so a refusal must catch them. */
  opensField?: true;
  hint?: Hint | ((state: State) => Hint);
};

/** With `isForAgents`, the help on a person's own board names only those that the footer offers. */
export type KeyGroup = { title: string; bindings: Binding[]; isForAgents?: boolean };

export type ViewProps = { state: State; area: Area };

/** What the rest of the board knows about a view. views/index.ts lists them. */
export type View = {
  /** What `state.view` holds while it is shown. */
  name: string;
  /** Its name in the header, which also gives it the next digit. */
  tab?: string;
  /** A person's own board leaves it out of the header. */
  isForAgents?: boolean;
  /** A few characters after that name. */
  tabNote?: (state: State) => string;
  Component: (props: ViewProps) => ReactElement;
  panes: [Pane, ...Pane[]];
  /** Which pane has the focus. The first, by default. */
  focus?: (state: State) => Pane | undefined;
  keys?: KeyGroup;
  /** On a wide screen Detail is beside the view: once a task is opened (the default), always, or never. */
  detailBeside?: 'opened' | 'always' | 'never';
  /** `/` narrows this view. From any other it goes to the Board. */
  isFiltered?: boolean;
  /** The epic that a new task joins, and whose file `e` opens if no task is selected. */
  epicId?: (state: State) => string | undefined;
  /** Text that was typed in it and is in no file yet. It is kept if the board ends, and may be put back later. */
  unsent?: {
    list: (state: State) => Array<Pick<Unsent, 'place' | 'field' | 'text'>>;
    putBack: (ui: Ui, unsent: Unsent) => void;
  };
  /** After every action while it is shown: reads what it needs and the board's summaries lack. */
  load?: (ui: Ui) => void | Promise<void>;
  /** Esc. Returns false if it has nothing to leave, and the Board is shown instead. */
  goBack?: (ui: Ui) => boolean;

  // The rest are called for every view, shown or not.
  onOpenBoard?: (ui: Ui) => void;
  onSwitchView?: (ui: Ui) => void;
  onBoardChange?: (ui: Ui, before: State) => void;
  onTeamChange?: (ui: Ui, before: State) => void;
  onFilterChange?: (ui: Ui, before: State) => void;
  /** The person added this task, or undid a change to it. */
  revealTask?: (ui: Ui, id: number) => void;
};

/** What the board needs of the terminal and the process around it. */
export type Host = {
  quit: () => void;
  stop: () => void;
  redraw: () => void;
  notify: (message: string) => void;
  setTitle: (title: string) => void;
  setBackground: (color: Rgb) => void;
  point: (mouse: Mouse) => void;
  openEditor: (path: string, line: number | null, folder?: string) => Promise<void>;
  runProgram: (program: Program) => Promise<void>;
};

const NOTICE_MILLISECONDS = 6000;

export function describeError(error: unknown): string {
  const { message, reason } = toBoardError(error);
  return `${message} ${reason}`;
}

/** What an action gets: the state, and what lasts from one action to the next without being drawn. */
export class Ui extends ActionQueue<State> {
  /** With `landedId` the change is that task's landing, which only a revert takes back. */
  undoStack: Array<{ label: string; steps: UndoStep[]; landedId?: number }> = [];
  /** The forms that were typed in and not saved, open or closed, by their titles. One that is being saved has a symbol. */
  readonly drafts = new Map<string | symbol, Form>();
  /** What was left unsent on the boards that were open before this one. */
  leftBehind: string[] = [];
  /** Text from an earlier run that waits for its form to be opened. */
  restored: Unsent[] = [];
  /** Writes the open board's unsent text to disk. */
  keepUnsent: ((isLast: boolean) => void) | undefined;
  session: Session | undefined;
  /** The newest board that was read, which may be ahead of the one in the state. */
  latestBoard: Board | undefined;
  stopFollowing: (() => void) | undefined;
  /** Aborted when this board is left, for another or for good. */
  leaving = new AbortController();
  /** The turn of the last key or click. */
  inputTurn = 0;
  /** The last write that is still going on. The next one starts after it. */
  pendingWrite: Promise<unknown> | undefined;

  constructor(
    state: State,
    readonly host: Host,
    private readonly afterAction: (ui: Ui) => Promise<void>,
  ) {
    super(state);
  }

  protected settle(): Promise<void> {
    return this.afterAction(this);
  }

  protected report(error: unknown): void {
    this.say(describeError(error), 'danger');
  }

  /** Shows a message until the next key. Unless it is an error, it also goes after a few seconds. */
  say(text: string, tone: Notice['tone'] = 'good'): void {
    const notice = { text, tone };
    this.update({ notice });
    if (tone === 'danger') return;
    const fade = (): void => {
      if (this.state.notice === notice) this.update({ notice: undefined });
    };
    setTimeout(() => this.run(fade), NOTICE_MILLISECONDS).unref();
  }

  override close(): void {
    super.close();
    this.stopFollowing?.();
    this.leaving.abort();
    this.keepUnsent?.(true);
  }
}

export type Slice<Value> = { of: (state: State) => Value; update: (ui: Ui, changes: Partial<Value>) => void };

/** A view's own part of the state. It is back at `initial` whenever a board is opened. */
export function createSlice<Value extends object>(initial: Value): Slice<Value> {
  const slice: Slice<Value> = {
    of: (state) => (state.slices.get(slice) as Value | undefined) ?? initial,
    update(ui, changes) {
      ui.update({ slices: new Map(ui.state.slices).set(slice, { ...slice.of(ui.state), ...changes }) });
    },
  };
  return slice;
}
