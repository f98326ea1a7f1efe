// Comments and read marks. Each key is saved at once, so they outlast any end of the board.

import { randomUUID } from 'node:crypto';
import {
  COMMENT_LENGTH,
  COMMENT_TOO_LONG,
  type DraftComment,
  quotedLine,
  quoteOf,
} from '../../../model/team/review.ts';
import { describeFinding } from '../../../model/work/verdict.ts';
import type { Review } from '../../../operations/review/read-review.ts';
import { isLongerThan } from '../../../text/length.ts';
import { loadOperations } from '../../actions/changes.ts';
import { comment as commentOnTasks } from '../../actions/task-forms.ts';
import { confirm } from '../../dialogs/actions.ts';
import type { DiffFile, DiffLine } from '../../diff/types.ts';
import type { State, Ui } from '../../state/state.ts';
import type { KeyPress, Paste } from '../../terminal/parse-input.ts';
import { editField, fieldOf } from '../../text/field.ts';
import { goToFile, moveTo, moveToId, setFolded } from './moving.ts';
import { cursorIndex, cursorRow, reviewRows, selectedRange } from './rows.ts';
import { type Proposed, reviewState } from './state.ts';

async function putComment(ui: Ui, comment: DraftComment): Promise<void> {
  const { comments, review } = reviewState.of(ui.state);
  const index = comments.findIndex(({ id }) => id === comment.id);
  reviewState.update(ui, { comments: index < 0 ? [...comments, comment] : comments.with(index, comment) });
  await saveComment(ui, review, comment);
}

async function saveComment(ui: Ui, review: Review | undefined, comment: DraftComment): Promise<void> {
  if (review?.uid) (await loadOperations()).keepComment(ui.state.board.root, review.uid, comment);
}

function edit(ui: Ui, comment: DraftComment): void {
  reviewState.update(ui, { editing: { id: comment.id, field: fieldOf(comment.text) }, anchor: undefined });
  moveToId(ui, `comment ${comment.id}`);
}

export function toggleRange(ui: Ui): void {
  reviewState.update(ui, { anchor: reviewState.of(ui.state).anchor ? undefined : cursorRow(ui.state)?.id });
}

/** The selected lines of one file. On a row that is not code, the first change under it. */
function linesToComment(state: State): { file: DiffFile; selected: DiffLine[] } | undefined {
  const here = cursorRow(state);
  const [first, last] = selectedRange(state);
  const rows = reviewRows(state)
    .slice(first, last + 1)
    .filter((row) => row.kind === 'code');
  const file = rows[0]?.file ?? here?.file;
  if (!file) return undefined;
  if (rows.length > 0) return { file, selected: rows.filter((row) => row.file === file).map(({ line }) => line) };
  const lines = (here?.kind === 'hunk' ? here.hunk : file.hunks[0])?.lines ?? [];
  const change = lines.find(({ sign }) => sign === '+') ?? lines.find(({ sign }) => sign === '-');
  return change && { file, selected: [change] };
}

export function proposedBy({ verdict, version }: Review, files: DiffFile[]): Proposed[] {
  return (verdict?.findings ?? []).map((finding, index) => {
    const { path, line, text } = finding;
    const lines = files.find((file) => file.path === path)?.hunks.flatMap((hunk) => hunk.lines) ?? [];
    const quote = quoteOf(lines.flatMap((each) => (each.new === line ? each.text : [])));
    const place = { path: path ?? '', from: line ?? 0, to: line ?? 0, isRemoved: false };
    return { ...place, id: `${version} ${index}`, version, quote, text, finding };
  });
}

/** A finding on no line becomes a comment on the task. */
export async function adoptFinding(ui: Ui, key: string): Promise<void> {
  const row = cursorRow(ui.state);
  if (row?.kind !== 'finding') return;
  const { finding, ...comment } = row.comment;
  if (finding.line === null)
    return commentOnTasks(ui, [{ id: reviewState.of(ui.state).taskId }], describeFinding(finding));
  await putComment(ui, comment);
  if (key === 'c') edit(ui, comment);
}

/** It always opens a field, since the words that follow would otherwise act as keys, and `y` lands the work. */
export async function startComment(ui: Ui): Promise<void> {
  const { review, anchor, taskId } = reviewState.of(ui.state);
  const here = cursorRow(ui.state);
  if (here?.kind === 'comment' && !anchor) return edit(ui, here.comment);
  if (here?.kind === 'finding' && !anchor) return adoptFinding(ui, 'c');
  const target = linesToComment(ui.state);
  if (!review || !target) return commentOnTasks(ui, [{ id: taskId }]);
  const { file, selected } = target;
  setFolded(ui, file, false);
  // A range is taken as it is after the change, unless all its lines were removed.
  const isRemoved = selected.every(({ sign }) => sign === '-');
  const lines = selected.filter(({ sign }) => isRemoved || sign !== '-');
  const numbers = lines.map((line) => (isRemoved ? line.old : line.new));
  const place = { path: file.path, from: numbers[0] ?? 1, to: numbers.at(-1) ?? 1, isRemoved };
  const comment = {
    ...place,
    id: randomUUID(),
    version: review.version,
    quote: quoteOf(lines.map(({ text }) => text)),
    text: '',
  };
  await putComment(ui, comment);
  edit(ui, comment);
}

function editedComment(state: State): DraftComment | undefined {
  const { comments, editing } = reviewState.of(state);
  const comment = comments.find(({ id }) => id === editing?.id);
  return comment && editing && { ...comment, text: editing.field.text };
}

export async function typeInComment(ui: Ui, typed: KeyPress | Paste): Promise<void> {
  const { editing, review } = reviewState.of(ui.state);
  if (!editing) return;
  const field = editField(editing.field, typed, true);
  if (isLongerThan(field.text, COMMENT_LENGTH)) return ui.say(COMMENT_TOO_LONG, 'danger');
  reviewState.update(ui, { editing: { ...editing, field } });
  const comment = editedComment(ui.state);
  if (comment) await saveComment(ui, review, comment);
}

async function removeComment(ui: Ui, comment: DraftComment): Promise<void> {
  const { comments, review } = reviewState.of(ui.state);
  moveTo(ui, cursorIndex(ui.state) - 1);
  reviewState.update(ui, { comments: comments.filter(({ id }) => id !== comment.id) });
  await saveComment(ui, review, { ...comment, text: '' });
}

export async function finishComment(ui: Ui): Promise<void> {
  const comment = editedComment(ui.state);
  reviewState.update(ui, { editing: undefined });
  if (comment) await (comment.text.trim() ? putComment : removeComment)(ui, comment);
}

export function deleteComment(ui: Ui): void {
  const row = cursorRow(ui.state);
  if (row?.kind === 'comment')
    confirm(ui, 'Delete this comment?', row.comment.text, {
      label: 'Delete it',
      run: () => removeComment(ui, row.comment),
    });
}

/** After the work has changed, a comment moves to the nearest line that reads as its last line did. */
export function relocated(comment: DraftComment, files: DiffFile[], version: string): DraftComment {
  if (comment.version === version) return comment;
  const lines = files.find(({ path }) => path === comment.path)?.hunks.flatMap((hunk) => hunk.lines) ?? [];
  const [shift] = lines
    .filter(({ sign, text }) => (sign === '-') === comment.isRemoved && quotedLine(text) === comment.quote.at(-1))
    .map((line) => (comment.isRemoved ? line.old : line.new) - comment.to)
    .sort((left, right) => Math.abs(left) - Math.abs(right));
  return shift === undefined
    ? comment
    : { ...comment, version, from: Math.max(1, comment.from + shift), to: comment.to + shift };
}

/** A file that is marked folds, and the next unread one follows. */
export async function toggleRead(ui: Ui): Promise<void> {
  const { files, review, ...before } = reviewState.of(ui.state);
  const file = cursorRow(ui.state)?.file;
  if (!review?.uid || !file) return;
  const read = new Set(before.read);
  if (!read.delete(file.path)) read.add(file.path);
  goToFile(ui, file);
  reviewState.update(ui, { read, folds: new Map([...before.folds].filter(([path]) => path !== file.path)) });
  const start = files.indexOf(file);
  const next = [...files.slice(start), ...files.slice(0, start)].find(({ path }) => !read.has(path));
  if (next) goToFile(ui, next);
  else ui.say('You have read every file.');
  const marks = [...read].map((path): [string, string] => [path, review.hashes.get(path) ?? '']);
  (await loadOperations()).keepReadMarks(ui.state.board.root, review.uid, marks);
}
