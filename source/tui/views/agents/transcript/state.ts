// The transcript's pieces and scroll position. It follows the selected task's log for as long as the view is shown.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LogEntry } from '../../../../model/team/work.ts';
import { loadOperations } from '../../../actions/changes.ts';
import { inside } from '../../../state/layout.ts';
import { NO_SEARCH, type Searching } from '../../../state/search.ts';
import { createSlice, type State, type Ui } from '../../../state/state.ts';
import { agentsOf } from '../../../state/team.ts';
import { type AgentItem, agentsLayout, agentsState, selectedAgentItem } from '../state.ts';
import { type Piece, rowsOfPiece, withEntries } from './entries.ts';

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

const LOOK_MILLISECONDS = 120;
/** Enough for the tallest window, and read well within a frame. */
const END_BYTES = 96 * 1024;
const MOST_PIECES = { end: 1000, whole: 100_000 };

function append(ui: Ui, entries: LogEntry[]): void {
  const { owner, pieces: before, isWhole, top, match } = transcriptState.of(ui.state);
  const pieces = withEntries(before, entries, ui.state.team.records.get(Number(owner))?.worktree);
  const dropped = Math.max(0, pieces.length - MOST_PIECES[isWhole ? 'whole' : 'end']);
  transcriptState.update(ui, {
    pieces: dropped > 0 ? pieces.slice(dropped) : pieces,
    top: top && (top.piece < dropped ? { piece: 0, row: 0 } : { ...top, piece: top.piece - dropped }),
    match: match !== undefined && match >= dropped ? match - dropped : undefined,
  });
}

/** A task may be removed or broken at any time, and its transcript then just stops. */
function readQuietly(read: (() => LogEntry[]) | undefined): LogEntry[] {
  try {
    return read?.() ?? [];
  } catch {
    return [];
  }
}

async function follow(ui: Ui, read: () => LogEntry[]): Promise<void> {
  const isCurrent = (): boolean => !ui.leaving.signal.aborted && transcriptState.of(ui.state).read === read;
  while (isCurrent()) {
    await sleep(LOOK_MILLISECONDS, undefined, { ref: false });
    const entries = isCurrent() ? readQuietly(read) : [];
    const isClockDue = Date.now() - agentsState.of(ui.state).now >= 1000 && agentsOf(ui.state.team).length > 0;
    if (entries.length === 0 && !isClockDue) continue;
    await ui.run(() => {
      agentsState.update(ui, { now: Date.now() });
      if (isCurrent() && entries.length > 0) append(ui, entries);
    });
  }
}

/** What stands in for a log, for a row that is no task. */
function troubleReader(item: AgentItem): () => LogEntry[] {
  const text = item.kind === 'pause' ? item.pause.output : item.kind === 'notice' ? item.text : '';
  const entries: LogEntry[] = [{ at: '', source: 'agent', kind: 'output', text }];
  return () => entries.splice(0);
}

export async function loadTranscript(ui: Ui): Promise<void> {
  const item = selectedAgentItem(ui.state);
  if (!item && agentsState.of(ui.state).isReading) agentsState.update(ui, { isReading: false });
  const isWhole = agentsState.of(ui.state).isReading;
  const { owner, isWhole: wasWhole, isSearching } = transcriptState.of(ui.state);
  if (owner === item?.id && wasWhole === isWhole) return;
  transcriptState.update(ui, { ...NO_TRANSCRIPT, owner: item?.id, isWhole, isSearching: isWhole && isSearching });
  if (!item) return;
  const { openLog } = await loadOperations();
  const read = item.taskId
    ? openLog(ui.state.board.root, item.taskId, isWhole ? undefined : END_BYTES)
    : troubleReader(item);
  transcriptState.update(ui, { read });
  append(ui, readQuietly(read));
  void follow(ui, read);
}
