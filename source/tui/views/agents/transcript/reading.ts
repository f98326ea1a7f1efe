// Scrolling and searching the transcript.
import { inside } from '../../../state/layout.ts';
import { rememberLast } from '../../../state/remember.ts';
import { paneSearch, patternFor } from '../../../state/search.ts';
import type { State, Ui } from '../../../state/state.ts';
import { AGENT_LIST, agentsLayout, agentsState } from '../state.ts';
import { type Piece, rowsOfPiece } from './entries.ts';
import { compare, lastPage, loadTranscript, type Place, shifted, topOf, transcriptState } from './state.ts';

export async function startReading(ui: Ui): Promise<void> {
  agentsState.update(ui, { isReading: true });
  await loadTranscript(ui);
}

/** At the end, it goes back to following. */
function showFrom(ui: Ui, top: Place): void {
  transcriptState.update(ui, { top: compare(top, lastPage(ui.state)) < 0 ? top : undefined });
}

export function scrollTranscript(ui: Ui, lines: number): void {
  if (Number.isFinite(lines)) showFrom(ui, shifted(ui.state, topOf(ui.state), lines));
  else showFrom(ui, lines < 0 ? { piece: 0, row: 0 } : lastPage(ui.state));
}

export async function readAndScroll(ui: Ui, lines: number): Promise<void> {
  await startReading(ui);
  scrollTranscript(ui, lines);
}

const matchingPieces = rememberLast((pieces: readonly Piece[], query: string): number[] => {
  const pattern = patternFor(query);
  const found: number[] = [];
  if (query) pieces.forEach(({ text }, index) => void (text.search(pattern) >= 0 && found.push(index)));
  return found;
});

function matchesOf(state: State): number[] {
  const { pieces, search } = transcriptState.of(state);
  return matchingPieces(pieces, search.text);
}

/** The transcript stays there even on its last page, or new output would carry the match away. */
function showMatch(ui: Ui, match: number | undefined): void {
  const { pieces, search } = transcriptState.of(ui.state);
  const piece = pieces[match ?? -1];
  if (match === undefined || !piece) {
    transcriptState.update(ui, { match: undefined });
    return;
  }
  const { width, height } = inside(agentsLayout(ui.state).transcript);
  const pattern = patternFor(search.text);
  const row = rowsOfPiece(piece, width).findIndex((line) => line.some(({ text }) => text.search(pattern) >= 0));
  const top = shifted(ui.state, { piece: match, row: Math.max(0, row) }, -Math.floor(height / 3));
  transcriptState.update(ui, { match, top });
}

const placeAmongMatches = (state: State): number => matchesOf(state).indexOf(transcriptState.of(state).match ?? -1);

export const transcriptSearch = paneSearch({
  slice: transcriptState,
  list: AGENT_LIST,
  tally: (state) => ({ count: matchesOf(state).length, at: placeAmongMatches(state) }),
  step(ui, key) {
    const [matches, at] = [matchesOf(ui.state), placeAmongMatches(ui.state)];
    showMatch(ui, matches.at(at < 0 ? -1 : (at + (key === 'n' ? -1 : 1)) % matches.length));
  },
  beforeStart: startReading,
  // The latest match comes first, since a log is read from its end.
  onChange: (ui) => showMatch(ui, matchesOf(ui.state).at(-1)),
});
