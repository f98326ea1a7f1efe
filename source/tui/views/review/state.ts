import type { DraftComment } from '../../../model/team/review.ts';
import type { Concern } from '../../../model/work/concerns.ts';
import type { Finding } from '../../../model/work/verdict.ts';
import type { Review } from '../../../operations/review/read-review.ts';
import type { WorkChanges } from '../../../operations/review/work-status.ts';
import type { Sides } from '../../diff/pairs.ts';
import type * as Tools from '../../diff/tools.ts';
import type { DiffFile, DiffLine, Hunk } from '../../diff/types.ts';
import { bodyArea } from '../../state/layout.ts';
import { NO_SEARCH, type Searching } from '../../state/search.ts';
import { type Area, createSlice, type List, type State } from '../../state/state.ts';
import type { Field } from '../../text/field.ts';
import type { Line } from '../../text/line.ts';

/** A model's finding, with the comment that it becomes if the person makes it their own. */
export type Proposed = DraftComment & { finding: Finding };

export type Row = { id: string; file?: DiffFile } & (
  | { kind: 'text'; line: Line }
  | { kind: 'concern'; concern: Concern }
  | { kind: 'entry' | 'file'; file: DiffFile }
  | { kind: 'hunk'; file: DiffFile; hunk: Hunk }
  /** Side by side, a row holds two lines, and answers to the ID of either. */
  | { kind: 'code'; file: DiffFile; hunk: Hunk; line: DiffLine; sides?: Sides; otherId?: string }
  | { kind: 'comment'; comment: DraftComment; isPlaced: boolean }
  | { kind: 'finding'; comment: Proposed; isPlaced: boolean }
);

export type ReviewState = Searching & {
  taskId: number;
  /** The view that Esc goes back to. */
  origin: string;
  /** These three are missing until git has answered. */
  review: Review | undefined;
  tools: typeof Tools | undefined;
  files: DiffFile[];
  /** Before this time, `y` is too early to be meant for what is on the screen. */
  landsFrom: number;
  /** What the board knew of the work when the diff was read. Anything newer that differs makes the diff stale. */
  changesAtLoad: WorkChanges | undefined;
  context: number;
  prefersOneColumn: boolean;
  comments: DraftComment[];
  findings: Proposed[];
  read: ReadonlySet<string>;
  /** By path, where the person has overruled how a file starts. */
  folds: ReadonlyMap<string, boolean>;
  /** Very long lines that are shown in full. */
  expanded: ReadonlySet<DiffLine>;
  /** The grammars that have been loaded. */
  languages: ReadonlySet<string>;
  cursor: { id: string; index: number };
  /** The first row in sight, and how many of its lines are scrolled away, if it is taller than the screen. */
  top: number;
  skipped: number;
  /** The ID of the row where a range starts. */
  anchor: string | undefined;
  editing: { id: string; field: Field } | undefined;
};

export const FRESH_REVIEW: ReviewState = {
  taskId: 0,
  origin: 'board',
  review: undefined,
  tools: undefined,
  files: [],
  landsFrom: 0,
  changesAtLoad: undefined,
  context: 3,
  prefersOneColumn: false,
  comments: [],
  findings: [],
  read: new Set(),
  folds: new Map(),
  expanded: new Set(),
  languages: new Set(),
  cursor: { id: '', index: 0 },
  top: 0,
  skipped: 0,
  anchor: undefined,
  editing: undefined,
  ...NO_SEARCH,
};

export const reviewState = createSlice(FRESH_REVIEW);

/** Its one item makes the task under review the selected task, for the keys that all views share. */
export const REVIEWED_TASK: List = { name: 'review', items: (state) => [{ id: reviewState.of(state).taskId }] };

export function isFolded({ folds, read }: Pick<ReviewState, 'folds' | 'read'>, { path, noise }: DiffFile): boolean {
  return folds.get(path) ?? (noise !== undefined || read.has(path));
}

const FILE_LIST_FROM = 120;
export const SIDE_BY_SIDE_FROM = 160;
/** Below this, two columns need the room more than the list of files does. */
const BOTH_FROM = 190;

export function reviewLayout(state: State): { list: Area | undefined; diff: Area; isSideBySide: boolean } {
  const { width, height } = bodyArea(state);
  const isSideBySide = width >= SIDE_BY_SIDE_FROM && !reviewState.of(state).prefersOneColumn;
  const listWidth = width >= (isSideBySide ? BOTH_FROM : FILE_LIST_FROM) ? 34 : 0;
  return {
    list: listWidth > 0 ? { width: listWidth, height } : undefined,
    diff: { width: width - listWidth, height },
    isSideBySide,
  };
}
