import type { LogEntry } from '../../../../model/team/work.ts';
import { inside } from '../../../state/layout.ts';
import { NO_SEARCH, type Searching } from '../../../state/search.ts';
import { createSlice } from '../../../state/slice.ts';
import type { State } from '../../../state/state.ts';
import { agentsLayout } from '../state.ts';
import { type Piece, rowsOfPiece } from './entries.ts';

/** A row of the transcript: which piece, and which of its rows. */
export type Place = { piece: number; row: number };

type Transcript = Searching & {
  /** The item of the list that it belongs to. */
  owner: number | string | undefined;
  /** Gives what is new in the log. */
  read: (() => LogEntry[]) | undefined;
  /** Until the person goes into it, only the end of a long log is read. */
  isWhole: boolean;
  pieces: readonly Piece[];
  /** The first row in sight. Without it, the transcript follows the end. */
  top: Place | undefined;
  /** The piece that the search last went to. */
  match: number | undefined;
};

export const NO_TRANSCRIPT: Transcript = {
  owner: undefined,
  read: undefined,
  isWhole: false,
  pieces: [],
  top: undefined,
  ...NO_SEARCH,
  match: undefined,
};

export const transcriptState = createSlice(NO_TRANSCRIPT);

export const compare = (left: Place, right: Place): number => left.piece - right.piece || left.row - right.row;

/** That many rows further down, or up, but never outside the transcript. */
export function shifted(state: State, from: Place, distance: number): Place {
  const { pieces } = transcriptState.of(state);
  const { width } = inside(agentsLayout(state).transcript);
  const heightOf = (index: number): number => (pieces[index] ? rowsOfPiece(pieces[index], width).length : 0);
  let { piece } = from;
  let row = from.row + distance;
  while (row < 0 && piece > 0) row += heightOf(--piece);
  while (piece < pieces.length && row >= heightOf(piece)) row -= heightOf(piece++);
  return { piece, row: piece < pieces.length ? Math.max(0, row) : 0 };
}

/** The first row in sight when the last one is. */
export function lastPage(state: State): Place {
  const end = { piece: transcriptState.of(state).pieces.length, row: 0 };
  return shifted(state, end, -inside(agentsLayout(state).transcript).height);
}

export function topOf(state: State): Place {
  const { top } = transcriptState.of(state);
  const last = lastPage(state);
  return top && compare(top, last) < 0 ? top : last;
}
