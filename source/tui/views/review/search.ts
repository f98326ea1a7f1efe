import type { DiffFile, DiffLine } from '../../diff/types.ts';
import { inside } from '../../state/layout.ts';
import { rememberLast } from '../../state/remember.ts';
import { paneSearch, patternFor } from '../../state/search.ts';
import type { State, Ui } from '../../state/state.ts';
import { drawRow, LONG_LINE } from './draw.ts';
import { expandLine, moveToId, setFolded } from './moving.ts';
import { cursorIndex, cursorRow, hasId, lineId, reviewRows } from './rows.ts';
import { isFolded, REVIEWED_TASK, reviewLayout, reviewState } from './state.ts';

type Match = { file: DiffFile; line: DiffLine };

const allMatches = rememberLast((files: DiffFile[], query: string): Match[] => {
  const pattern = patternFor(query);
  const linesOf = (file: DiffFile): DiffLine[] =>
    file.hunks.flatMap(({ lines }) => lines.filter(({ text }) => text.search(pattern) >= 0));
  return query ? files.flatMap((file) => linesOf(file).map((line) => ({ file, line }))) : [];
});

/** In folded files too. */
const matchesOf = (state: State): Match[] => allMatches(reviewState.of(state).files, reviewState.of(state).search.text);

/** Counting from 0, or -1 if the cursor is on none. */
function matchUnderCursor(state: State): number {
  const row = cursorRow(state);
  return row?.kind === 'code'
    ? matchesOf(state).findLastIndex(({ line }) => line === row.line || row.sides?.includes(line))
    : -1;
}

/** The first match below the cursor, or the number of matches if there is none. */
function nextMatch(state: State): number {
  const { files } = reviewState.of(state);
  const row = reviewRows(state)
    .slice(0, cursorIndex(state) + 1)
    .findLast(({ kind }) => kind === 'code' || kind === 'file');
  const later = new Set(files.slice(row?.file ? files.indexOf(row.file) + 1 : 0));
  const lines = row?.file?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const below = new Set(lines.slice(row?.kind === 'code' ? lines.indexOf(row.line) + 1 : 0));
  const index = matchesOf(state).findIndex(({ file, line }) => later.has(file) || below.has(line));
  return index < 0 ? matchesOf(state).length : index;
}

function showMatch(ui: Ui, index: number): void {
  const matches = matchesOf(ui.state);
  const match = matches.at(index % matches.length);
  if (!match) return;
  if (isFolded(reviewState.of(ui.state), match.file)) setFolded(ui, match.file, false);
  if (match.line.text.length > LONG_LINE) expandLine(ui, match.line);
  moveToId(ui, lineId(match.file, match.line));
  // The line may be taller than the screen.
  const row = cursorRow(ui.state);
  const lines = row ? drawRow(row, reviewState.of(ui.state), inside(reviewLayout(ui.state).diff).width).lines : [];
  reviewState.update(ui, { skipped: lines.findIndex((line) => line.some(({ underline }) => underline)) - 1 });
}

function stepMatch(ui: Ui, key: string): void {
  const current = matchUnderCursor(ui.state);
  const row = cursorRow(ui.state);
  const first = matchesOf(ui.state).findIndex(({ file, line }) => hasId(row, lineId(file, line)));
  if (key === 'n') showMatch(ui, current >= 0 ? current + 1 : nextMatch(ui.state));
  else showMatch(ui, (first >= 0 ? first : nextMatch(ui.state)) - 1);
}

export const diffSearch = paneSearch({
  slice: reviewState,
  list: REVIEWED_TASK,
  tally: (state) => ({
    count: matchesOf(state).length,
    at: reviewState.of(state).isSearching ? -1 : matchUnderCursor(state),
  }),
  step: stepMatch,
  // The cursor moves only now, or each letter would unfold whichever file it first matched in.
  onFinish: (ui) => (matchUnderCursor(ui.state) < 0 ? stepMatch(ui, 'n') : undefined),
});
