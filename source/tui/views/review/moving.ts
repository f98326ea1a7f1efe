// The cursor, and the scrolling that keeps it in sight.

import { clamp } from '../../../text/numbers.ts';
import { countsLine, pathLine } from '../../content/work.ts';
import { openMenu } from '../../dialogs/actions.ts';
import type { DiffFile, DiffLine } from '../../diff/types.ts';
import { dialogArea, inside } from '../../state/layout.ts';
import type { State, Ui } from '../../state/state.ts';
import type { Line } from '../../text/line.ts';
import { drawRow } from './draw.ts';
import { cursorIndex, cursorRow, fileId, hasId, reviewRows } from './rows.ts';
import { isFolded, type Row, reviewLayout, reviewState } from './state.ts';

/** Rows kept in sight around the cursor, where the screen has the room. */
const MARGIN = 3;

function measure(state: State): { rows: Row[]; height: number; heightOf: (index: number) => number } {
  const rows = reviewRows(state);
  const { width, height } = inside(reviewLayout(state).diff);
  const heightOf = (index: number): number => {
    const row = rows[index];
    return row ? drawRow(row, reviewState.of(state), width).lines.length : 0;
  };
  return { rows, height, heightOf };
}

/** Runs after every action. It draws only rows near the cursor, however far that has jumped. */
export function keepCursorInSight(ui: Ui): void {
  const { rows, height, heightOf } = measure(ui.state);
  const { cursor, top: topBefore, skipped } = reviewState.of(ui.state);
  const index = cursorIndex(ui.state);
  const margin = Math.min(MARGIN, Math.floor(height / 6));
  const highestTop = (last: number): number => {
    let [top, used] = [last, heightOf(last)];
    while (top > 0 && used + heightOf(top - 1) <= height) used += heightOf(--top);
    return top;
  };
  // The margin above stops at the file's heading, so that a file that was jumped to starts at the top.
  const heading = rows
    .slice(Math.max(0, index - margin), index + 1)
    .toReversed()
    .findIndex(({ kind }) => kind === 'file');
  // When rows come or go above the cursor, the screen moves with it.
  const wanted = Math.min(topBefore + index - cursor.index, index - (heading < 0 ? margin : heading));
  const nearEnd = rows.length - wanted < height ? highestTop(rows.length - 1) : wanted;
  const lowest = Math.min(index, highestTop(Math.min(index + margin, rows.length - 1)));
  const top = Math.max(0, lowest, Math.min(wanted, nearEnd));
  const id = hasId(rows[index], cursor.id) ? cursor.id : (rows[index]?.id ?? '');
  reviewState.update(ui, { top, cursor: { id, index }, skipped: clamp(skipped, 0, heightOf(index) - height) });
}

/** With `top`, the screen scrolls so that the row is near its top. */
export function moveTo(ui: Ui, wanted: number, place?: 'top'): void {
  const rows = reviewRows(ui.state);
  const index = clamp(wanted, 0, rows.length - 1);
  reviewState.update(ui, { cursor: { id: rows[index]?.id ?? '', index }, skipped: 0, ...(place && { top: index }) });
}

export function moveToId(ui: Ui, id: string, place?: 'top'): void {
  const index = reviewRows(ui.state).findIndex((row) => hasId(row, id));
  if (index >= 0) moveTo(ui, index, place);
}

/** Moves by lines of the screen. A row that is taller than the screen is scrolled through first. */
export function moveCursor(ui: Ui, distance: number): void {
  const { rows, height, heightOf } = measure(ui.state);
  const { skipped, top } = reviewState.of(ui.state);
  const from = cursorIndex(ui.state);
  if (!Number.isFinite(distance)) {
    moveTo(ui, distance);
    return;
  }
  const inRow = clamp(skipped + distance, 0, heightOf(from) - height);
  if (inRow !== skipped) {
    reviewState.update(ui, { skipped: inRow });
    return;
  }
  const direction = Math.sign(distance);
  let index = from;
  for (let moved = 0; moved < Math.abs(distance) && rows[index + direction]; moved += heightOf(index))
    index += direction;
  moveTo(ui, index);
  if (direction < 0 && index !== from) reviewState.update(ui, { skipped: heightOf(index) - height });
  if (Math.abs(distance) > 1) reviewState.update(ui, { top: top + index - from });
}

function jump(ui: Ui, direction: number, what: string, isStop: (row: Row, before: Row | undefined) => boolean): void {
  const rows = reviewRows(ui.state);
  const from = cursorIndex(ui.state);
  const isNext = (row: Row, index: number): boolean => (index - from) * direction > 0 && isStop(row, rows[index - 1]);
  const index = direction > 0 ? rows.findIndex(isNext) : rows.findLastIndex(isNext);
  if (index >= 0) moveTo(ui, index, 'top');
  else ui.say(`That was the ${direction > 0 ? 'last' : 'first'} ${what}.`, 'muted');
}

const isChange = (row: Row | undefined): boolean =>
  row?.kind === 'comment' || row?.kind === 'finding' || (row?.kind === 'code' && row.line.sign !== ' ');

export function stepChange(ui: Ui, key: string): void {
  const direction = key === ']' || key === 'l' || key === 'right' ? 1 : -1;
  jump(ui, direction, 'change', (row, before) => row.kind === 'code' && isChange(row) && !isChange(before));
}

export function stepFile(ui: Ui, key: string): void {
  jump(ui, key === 'J' || key === '}' ? 1 : -1, 'file', ({ kind }) => kind === 'file');
}

export function setFolded(ui: Ui, file: DiffFile, folded: boolean): void {
  reviewState.update(ui, { folds: new Map(reviewState.of(ui.state).folds).set(file.path, folded) });
}

export const goToFile = (ui: Ui, file: DiffFile): void => moveToId(ui, fileId(file), 'top');

export function toggleFold(ui: Ui): void {
  const file = cursorRow(ui.state)?.file;
  if (!file) return;
  moveToId(ui, fileId(file));
  setFolded(ui, file, !isFolded(reviewState.of(ui.state), file));
}

export function pickFile(ui: Ui): void {
  const { files, read } = reviewState.of(ui.state);
  const current = cursorRow(ui.state)?.file;
  const room = inside(dialogArea(ui.state)).width - 12;
  const plain = (line: Line): string => line.map(({ text }) => text).join('');
  const items = files.map((file) => ({
    label: `${read.has(file.path) ? '✓' : ' '} ${plain(pathLine(file.path, room))}`,
    detail: file.noise ?? plain(countsLine([file])),
    run: () => goToFile(ui, file),
  }));
  if (items.length > 0) openMenu(ui, { title: 'Files', text: '', items, index: current ? files.indexOf(current) : 0 });
}

export function expandLine(ui: Ui, line: DiffLine): void {
  reviewState.update(ui, { expanded: new Set(reviewState.of(ui.state).expanded).add(line) });
}
