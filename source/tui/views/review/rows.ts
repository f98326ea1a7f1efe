// The review as one list of rows. A row holds no styled text, so 20,000 of them are quickly made.

import { type DraftComment, quotedLine } from '../../../model/team/review.ts';
import type { Concern } from '../../../model/work/concerns.ts';
import { clamp } from '../../../text/numbers.ts';
import { sideBySide } from '../../diff/pairs.ts';
import type { DiffFile, DiffLine, Hunk } from '../../diff/types.ts';
import { loadedTask } from '../../state/focus.ts';
import { inside } from '../../state/layout.ts';
import { rememberLast } from '../../state/remember.ts';
import type { State } from '../../state/state.ts';
import { type Line, muted } from '../../text/line.ts';
import { headLines } from './head.ts';
import { isFolded, type Proposed, type ReviewState, type Row, reviewLayout, reviewState } from './state.ts';

const LISTED_FILES = 8;

export const lineId = (file: DiffFile, line: DiffLine): string => `${line.new || -line.old} ${file.path}`;
export const fileId = (file: DiffFile): string => `file ${file.path}`;

function codeRows(file: DiffFile, hunk: Hunk, isSideBySide: boolean): Row[] {
  // A file that is all new or all gone has nothing to put on the other side.
  if (!isSideBySide || file.status === 'added' || file.status === 'deleted') {
    return hunk.lines.map((line) => ({ kind: 'code', id: lineId(file, line), file, hunk, line }));
  }
  return sideBySide(hunk.lines).map((sides): Row => {
    const line = sides[1] === undefined ? sides[0] : sides[1];
    return { kind: 'code', id: lineId(file, line), otherId: lineId(file, sides[0] ?? line), file, hunk, line, sides };
  });
}

const bodies = [new WeakMap<DiffFile, Row[]>(), new WeakMap<DiffFile, Row[]>()] as const;

function bodyRows(file: DiffFile, isSideBySide: boolean): Row[] {
  const known = bodies[isSideBySide ? 1 : 0];
  const rows =
    known.get(file) ??
    file.hunks.flatMap((hunk, index): Row[] => [
      ...(hunk.skipped > 0 ? [{ kind: 'hunk', id: `hunk ${index} ${file.path}`, file, hunk } as const] : []),
      ...codeRows(file, hunk, isSideBySide),
    ]);
  known.set(file, rows);
  return rows;
}

/** Whether the comment's last line is this one, and still reads as it did. */
export function endsAt({ to, isRemoved, quote }: DraftComment, line: DiffLine): boolean {
  return (isRemoved ? line.sign === '-' && line.old === to : line.new === to) && quotedLine(line.text) === quote.at(-1);
}

const commentRow = (comment: DraftComment | Proposed, file?: DiffFile): Row => ({
  ...('finding' in comment ? { kind: 'finding', comment } : { kind: 'comment', comment }),
  id: `comment ${comment.id}`,
  isPlaced: file !== undefined,
  ...(file && { file }),
});

function withComments(rows: Row[], comments: DraftComment[]): Row[] {
  if (comments.length === 0) return rows;
  return rows.flatMap((row) => {
    if (row.kind !== 'code') return row;
    const here = comments.filter((comment) => (row.sides ?? [row.line]).some((line) => line && endsAt(comment, line)));
    return [row, ...here.map((comment) => commentRow(comment, row.file))];
  });
}

const diffRows = rememberLast(
  (
    files: DiffFile[],
    written: DraftComment[],
    findings: Proposed[],
    folds: ReviewState['folds'],
    read: ReviewState['read'],
    isSideBySide: boolean,
  ): Row[] => {
    const comments = [...findings.filter(({ id }) => !written.some((each) => each.id === id)), ...written];
    const parts = files.map((file): Row[] => {
      const own = comments.filter(({ path }) => path === file.path);
      const heading: Row[] = [{ kind: 'file', id: fileId(file), file }];
      return isFolded({ folds, read }, file)
        ? heading
        : heading.concat(withComments(bodyRows(file, isSideBySide), own));
    });
    // A comment whose line is not in this diff is still sent, so it is shown first.
    const isPlaced = (comment: DraftComment): boolean =>
      files.some(
        ({ path, hunks }) =>
          path === comment.path && hunks.some(({ lines }) => lines.some((line) => endsAt(comment, line))),
      );
    return comments
      .filter((comment) => !isPlaced(comment))
      .map((comment) => commentRow(comment))
      .concat(...parts);
  },
);

const allRows = rememberLast(
  (concerns: Concern[] | undefined, head: Line[], files: DiffFile[], listsFiles: boolean, diff: Row[]): Row[] => {
    const text = (id: string, line: Line): Row => ({ kind: 'text', id, line });
    const rows = [
      ...(concerns ?? []).map((concern, index): Row => ({ kind: 'concern', id: `concern ${index}`, concern })),
      ...head.map((line, index) => text(`head ${index}`, line)),
    ];
    if (listsFiles && files.length > 1) {
      rows.push(
        text('above files', []),
        ...files.slice(0, LISTED_FILES).map((file): Row => ({ kind: 'entry', id: `entry ${file.path}`, file })),
      );
      if (files.length > LISTED_FILES)
        rows.push(text('more files', [muted(`  and ${files.length - LISTED_FILES} more: f lists them all`)]));
    }
    if (rows.length > 0) rows.push(text('above diff', []));
    return rows.concat(diff);
  },
);

export function reviewRows(state: State): Row[] {
  const { review, files, comments, findings, folds, read } = reviewState.of(state);
  const { list, diff, isSideBySide } = reviewLayout(state);
  const head = headLines(loadedTask(state)?.task, review, state.board, state.team, inside(diff).width);
  return allRows(review?.concerns, head, files, !list, diffRows(files, comments, findings, folds, read, isSideBySide));
}

export const hasId = (row: Row | undefined, id: string): boolean =>
  row?.id === id || (row?.kind === 'code' && row.otherId === id);

/** The cursor stays on its row when rows come and go, and at its index if that row has gone. */
export function cursorIndex(state: State): number {
  const rows = reviewRows(state);
  const { id, index } = reviewState.of(state).cursor;
  const found = hasId(rows[index], id) ? index : rows.findIndex((row) => hasId(row, id));
  return found >= 0 ? found : clamp(index, 0, rows.length - 1);
}

export const cursorRow = (state: State): Row | undefined => reviewRows(state)[cursorIndex(state)];

/** The rows from the start of the range to the cursor, or the cursor's alone. */
export function selectedRange(state: State): [first: number, last: number] {
  const { anchor } = reviewState.of(state);
  const cursor = cursorIndex(state);
  const start = anchor === undefined ? -1 : reviewRows(state).findIndex((row) => hasId(row, anchor));
  return start < 0 ? [cursor, cursor] : [Math.min(start, cursor), Math.max(start, cursor)];
}
