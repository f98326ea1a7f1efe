// The transcript on the screen, and scrolling and searching it.

import type { ReactElement } from 'react';
import { withCommas } from '../../../../text/numbers.ts';
import { useDispatch } from '../../../components/lines.tsx';
import { emptyRows, Panel, panelTitle, type Row } from '../../../components/panel.tsx';
import { countsLine } from '../../../content/work.ts';
import { inside } from '../../../state/layout.ts';
import { rememberLast } from '../../../state/remember.ts';
import { paneSearch, patternFor } from '../../../state/search.ts';
import type { Area, State, Ui, ViewProps } from '../../../state/state.ts';
import { type Mouse, wheelTurn } from '../../../terminal/parse-input.ts';
import { type Line, muted, span } from '../../../text/line.ts';
import { AGENT_LIST, type AgentItem, agentsLayout, agentsState, selectedAgentItem } from '../state.ts';
import { type Piece, rowsOfPiece, withMatchesMarked } from './entries.ts';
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

const WHEEL_LINES = 3;

function visibleRows(state: State, { width, height }: Area): { rows: Row[]; below: number } {
  const { pieces, search, match } = transcriptState.of(state);
  const pattern = search.text ? patternFor(search.text) : undefined;
  const top = topOf(state);
  const rows: Row[] = [];
  let index = top.piece;
  for (let piece = pieces[index]; piece && rows.length < height; piece = pieces[++index]) {
    const from = index === top.piece ? top.row : 0;
    for (const line of rowsOfPiece(piece, width).slice(from, from + height)) {
      const mark = index === match ? { mark: [span('▌', 'attention')] } : {};
      rows.push({ line: pattern ? withMatchesMarked(line, pattern) : line, ...mark });
    }
  }
  return { rows, below: pieces.length - index };
}

function emptyText(item: AgentItem | undefined, { board }: State): string {
  if (item?.kind === 'agent')
    return item.agent.worktree || item.agent.phase !== 'working' || board.tasks.get(item.agent.taskId)?.plan
      ? 'Nothing has been printed yet.'
      : 'Its runner has no --jobs, so it prints to its own terminal.';
  if (item?.kind === 'task' && item.task.agentStatus === 'running')
    return `${item.task.claimedBy ?? 'Its agent'} works in a terminal of its own.\nPress o for its notes.`;
  return item?.kind === 'task' ? 'Nothing is logged for it on this machine.' : 'It printed nothing.';
}

function titleOf(item: AgentItem | undefined, isFocused: boolean): Line {
  if (item?.kind === 'pause') return panelTitle('Its last output', isFocused);
  if (!item || item.kind === 'notice') return panelTitle('From the runner', isFocused);
  return [
    muted(`${item.taskId} `),
    ...panelTitle(item.kind === 'agent' ? item.agent.title : item.task.title, isFocused),
  ];
}

export function TranscriptPane({ state, area }: ViewProps): ReactElement {
  const dispatch = useDispatch();
  const item = selectedAgentItem(state);
  const { isSearching, top } = transcriptState.of(state);
  const isFocused = agentsState.of(state).isReading;
  const { width, height } = inside(area);
  const { rows, below } = visibleRows(state, { width, height });
  const search = transcriptSearch.line(state, width);
  const point = (mouse: Mouse): void =>
    dispatch((ui) => void ui.run(() => readAndScroll(ui, wheelTurn(mouse) * WHEEL_LINES)));
  const hasRoom = !state.notice && !(search && width < 60);
  return (
    <Panel
      area={area}
      title={titleOf(item, isFocused)}
      aside={countsLine(state.team.changes.get(item?.taskId ?? 0)?.files ?? [])}
      lead={search?.line}
      foot={top && below > 0 && hasRoom ? [muted(`↓ ${withCommas(below)} more`)] : []}
      rows={rows.length > 0 ? rows : emptyRows(emptyText(item, state), area)}
      isFocused={isFocused}
      caret={isSearching && search ? { x: search.caret, y: height } : undefined}
      onMouse={point}
    />
  );
}
