// What the rest of the board knows about a view. views/index.ts lists the views.

import type { ReactElement } from 'react';
import type { Problem } from '../../model/board.ts';
import type { Unsent } from '../../operations/editing/unsent.ts';
import type { KeyGroup } from '../keys/binding.ts';
import type { KeyPress, Paste } from '../terminal/parse-input.ts';
import type { Area } from './layout.ts';
import type { ItemId, State } from './state.ts';
import type { Ui } from './ui.ts';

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
export type KeySet = 'navigation' | 'task' | 'cards';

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

export type ViewProps = { state: State; area: Area };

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
