import { Box } from 'ink';
import type { ReactElement } from 'react';
import { clamp, plural } from '../../../text/numbers.ts';
import { useDispatch } from '../../components/lines.tsx';
import { Panel, type Row as PanelRow, panelTitle, scrollNote, selectedRow } from '../../components/panel.tsx';
import { quiet } from '../../content/badges.ts';
import { countsLine, pathLine } from '../../content/work.ts';
import { selectedTask } from '../../state/focus.ts';
import { inside } from '../../state/layout.ts';
import type { State, ViewProps } from '../../state/state.ts';
import { type Mouse, wheelLines, wheelTurn } from '../../terminal/parse-input.ts';
import type { Point } from '../../terminal/screen.ts';
import { bold, join, type Line, lineWidth, muted, span } from '../../text/line.ts';
import { drawRow, fileEntry } from './draw.ts';
import { goToFile, moveCursor, moveTo, stepFile } from './moving.ts';
import { cursorIndex, cursorRow, reviewRows, selectedRange } from './rows.ts';
import { diffSearch } from './search.ts';
import { reviewLayout, reviewState } from './state.ts';

function Files({ state, area }: ViewProps): ReactElement {
  const dispatch = useDispatch();
  const review = reviewState.of(state);
  const { files, read } = review;
  const { width, height } = inside(area);
  const current = cursorRow(state)?.file;
  const top = clamp((current ? files.indexOf(current) : 0) - Math.floor(height / 2), 0, files.length - height);
  const rows = files.slice(top, top + height).map((file) => {
    const line = fileEntry(file, review, width);
    return file === current ? { ...selectedRow(line, false), isShaded: true } : { line };
  });
  const readCount = files.filter(({ path }) => read.has(path)).length;
  const point = (mouse: Mouse): void => {
    const file = files[top + mouse.y];
    if (review.editing) return;
    if (wheelTurn(mouse)) dispatch((ui) => stepFile(ui, wheelTurn(mouse) > 0 ? 'J' : 'K'));
    else if (file && mouse.y >= 0) dispatch((ui) => goToFile(ui, file));
  };
  return (
    <Panel
      area={area}
      title={panelTitle('Files', false, files.length)}
      aside={quiet(readCount > 0 ? `${readCount} read` : '')}
      foot={scrollNote(top, files.length - top - height)}
      rows={rows}
      onMouse={point}
    />
  );
}

/** The bottom border says where the cursor is. */
function placeLine(state: State, width: number): Line {
  const { files, comments, review, taskId } = reviewState.of(state);
  const file = cursorRow(state)?.file;
  const share = Math.round((100 * cursorIndex(state)) / Math.max(1, reviewRows(state).length - 1));
  const facts = join([
    comments.length > 0 ? [span(plural(comments.length, 'comment'), 'code')] : [],
    quiet(file && files.length > 1 ? `${width < 60 ? '' : 'file '}${files.indexOf(file) + 1}/${files.length}` : ''),
    quiet(review ? `${share}%` : ''),
  ]);
  const latest = state.team.changes.get(taskId);
  const isStale =
    review && latest && latest.version !== review.version && latest !== reviewState.of(state).changesAtLoad;
  return isStale ? [bold('The work has changed: r reloads', 'attention')] : facts;
}

function Diff({ state, area }: ViewProps): ReactElement {
  const dispatch = useDispatch();
  const review = reviewState.of(state);
  const { width, height } = inside(area);
  const rows = reviewRows(state);
  const cursor = cursorIndex(state);
  const [first, last] = selectedRange(state);
  const shown: PanelRow[] = [];
  const owners: number[] = [];
  let caret: Point | undefined;
  for (let index = review.top; shown.length < height; index++) {
    const row = rows[index];
    if (!row) break;
    const drawn = drawRow(row, review, width);
    const skipped = index === cursor ? review.skipped : 0;
    if (drawn.caret) caret = { x: drawn.caret.x, y: Math.min(height - 1, shown.length + drawn.caret.y) };
    for (const line of drawn.lines.slice(skipped, skipped + height)) {
      const isSelected = index >= first && index <= last;
      shown.push(isSelected ? { ...selectedRow(line), ...(review.anchor && { mark: [span('█', 'code')] }) } : { line });
      owners.push(index);
    }
  }
  if (review.review && review.files.length === 0) shown.push({ line: [muted('No file has changed.')] });

  const task = selectedTask(state);
  const search = diffSearch.line(state, width);
  const topRow = rows[review.top];
  // Once a file's own heading has scrolled away, the border takes its name over.
  const file = topRow?.kind === 'entry' || topRow?.kind === 'file' ? undefined : topRow?.file;
  const aside = join([
    review.review?.isWhole === false ? [span(width < 60 ? 'new' : 'since your review', 'code')] : [],
    countsLine(file ? [file] : review.files),
  ]);
  const name = file
    ? pathLine(file.path, width - lineWidth(aside) - 8, { bold: true })
    : [bold(task?.title ?? 'This task is gone')];
  const point = (mouse: Mouse): void => {
    const index = owners[mouse.y];
    if (review.editing) return;
    if (wheelTurn(mouse)) dispatch((ui) => moveCursor(ui, wheelLines(mouse)));
    else if (index !== undefined) dispatch((ui) => moveTo(ui, index));
  };
  return (
    <Panel
      area={area}
      title={[bold(`${review.taskId} `, 'accent'), ...name]}
      aside={aside}
      lead={search?.line}
      foot={state.notice || (search && width < 60) ? [] : placeLine(state, width)}
      rows={shown}
      isFocused
      caret={review.isSearching && search ? { x: search.caret, y: height } : caret}
      onMouse={point}
    />
  );
}

export function ReviewView({ state }: ViewProps): ReactElement {
  const { list, diff } = reviewLayout(state);
  return (
    <Box>
      {list && <Files state={state} area={list} />}
      <Diff state={state} area={diff} />
    </Box>
  );
}
