import type { ReactElement } from 'react';
import { withCommas } from '../../../../text/numbers.ts';
import { useDispatch } from '../../../components/lines.tsx';
import { emptyRows, Panel, panelTitle, type Row } from '../../../components/panel.tsx';
import { countsLine } from '../../../content/work.ts';
import { inside } from '../../../state/layout.ts';
import { patternFor } from '../../../state/search.ts';
import type { Area, State, ViewProps } from '../../../state/state.ts';
import { type Mouse, wheelTurn } from '../../../terminal/parse-input.ts';
import { type Line, muted, span } from '../../../text/line.ts';
import { type AgentItem, agentsState, selectedAgentItem } from '../state.ts';
import { rowsOfPiece, withMatchesMarked } from './entries.ts';
import { readAndScroll, transcriptSearch } from './reading.ts';
import { topOf, transcriptState } from './state.ts';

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
