import { bind } from '../../keys/binding.ts';
import { loadedTask, selectedTask } from '../../state/focus.ts';
import { bodyArea } from '../../state/layout.ts';
import type { KeyGroup, Pane, State, Ui } from '../../state/state.ts';
import {
  adoptFinding,
  deleteComment,
  finishComment,
  startComment,
  toggleRange,
  toggleRead,
  typeInComment,
} from './comments.ts';
import { discard, landReviewed, sendBackReviewed } from './deciding.ts';
import { LONG_LINE } from './draw.ts';
import { expandLine, goToFile, moveCursor, pickFile, stepChange, stepFile, toggleFold } from './moving.ts';
import { editAtCursor, goToConcern, loadReview, openReview, stepContext, toggleWhole } from './opening.ts';
import { cursorRow } from './rows.ts';
import { diffSearch } from './search.ts';
import { REVIEWED_TASK, type Row, reviewState, SIDE_BY_SIDE_FROM } from './state.ts';

export const DIFF: Pane = { name: 'diff', keySets: ['navigation'], list: REVIEWED_TASK, scroll: moveCursor };
export const COMMENT: Pane = { name: 'comment', keySets: [], list: REVIEWED_TASK, isField: true, type: typeInComment };

const hasBranch = (state: State): boolean => Boolean(selectedTask(state)?.branch);
const hasWork = (state: State): boolean =>
  hasBranch(state) || Boolean(loadedTask(state)?.task.landed ?? selectedTask(state)?.landed);
const canSendBack = (state: State): boolean =>
  Boolean(selectedTask(state)?.submittedAt) || selectedTask(state)?.taskStatus === 'done';
const isOn =
  (kind: Row['kind']) =>
  (state: State): boolean =>
    cursorRow(state)?.kind === kind;
const isLoaded = (state: State): boolean => reviewState.of(state).review !== undefined;
const hasFiles = (state: State): boolean => reviewState.of(state).files.length > 1;
const hasRounds = (state: State): boolean => reviewState.of(state).review?.sinceLast === 'changed';
const isWide = ({ size }: State): boolean => size.columns >= SIDE_BY_SIDE_FROM;

async function enterRow(ui: Ui): Promise<void> {
  const row = cursorRow(ui.state);
  const { expanded } = reviewState.of(ui.state);
  const cut =
    row?.kind === 'code'
      ? (row.sides ?? [row.line]).find((line) => line && line.text.length > LONG_LINE && !expanded.has(line))
      : undefined;
  if (cut) expandLine(ui, cut);
  else if (row?.kind === 'concern') await goToConcern(ui, row.concern);
  else if (row?.kind === 'entry') goToFile(ui, row.file);
  else if (row?.kind === 'file') toggleFold(ui);
  else if (row?.kind === 'hunk') await stepContext(ui, '+');
  else await startComment(ui);
}

const toggleColumns = (ui: Ui): void =>
  reviewState.update(ui, { prefersOneColumn: !reviewState.of(ui.state).prefersOneColumn });
const halfPage = (ui: Ui, key: string): void =>
  moveCursor(ui, Math.floor(bodyArea(ui.state).height / 2) * (key === 'ctrl+d' ? 1 : -1));

// biome-ignore format: a table reads best with one row to a line
export const REVIEW_KEYS: KeyGroup = { title: 'Reviewing', bindings: [
  bind('d', ['task'], 'Read the diff of a task’s work', (ui) => openReview(ui, selectedTask(ui.state)?.id ?? 0), { when: hasWork, hint: [0.9, 'd', 'diff', (state) => state.view !== 'inbox'] }),
  bind('] [ l h right left', [DIFF], 'The next change, or the one before', stepChange, { shown: '] [ l h', hint: [2, '] [', 'change'] }),
  bind('J K } {', [DIFF], 'The next file, or the one before', stepFile, { hint: [4, 'J/K', 'file', hasFiles] }),
  bind('f', [DIFF], 'Go to a file from a list', pickFile),
  bind('ctrl+d ctrl+u', [DIFF], 'Scroll half a page', halfPage, { shown: 'Ctrl-D/U' }),
  bind('space', [DIFF], 'Mark the file as read, and go to the next', toggleRead, { hint: [3.6, 'space', 'read', hasFiles] }),
  bind('z', [DIFF], 'Fold the file, or unfold it', toggleFold),
  bind('enter', [DIFF], 'On a concern, go to its line', enterRow, { when: isOn('concern'), hint: [0.8, '⏎', 'go to line'] }),
  bind('enter', [DIFF], 'Unfold a file, skipped lines or a long line; else comment', enterRow, { hint: [5, '⏎', 'fold', isOn('file')] }),
  bind('+ = -', [DIFF], 'More or fewer lines around each change', stepContext, { brief: ['+/-', 'More or fewer lines'], shown: '+ -', hint: [9, '+/-', 'context'] }),
  bind('s', [DIFF], 'Side by side, or one column', toggleColumns, { when: isWide, hint: [10, 's', 'columns'] }),
  bind('/', [DIFF], 'Search the diff', diffSearch.start, { opensField: true, when: isLoaded, hint: [6, '/', 'search'] }),
  ...diffSearch.keys(DIFF, 'The next match, or the one before'),
  bind('v', [DIFF], 'Start a range of lines', toggleRange, { hint: [5, 'v', 'range', isOn('code')] }),
  bind('c', [DIFF], 'Comment on the line or range, or edit a comment', startComment, { opensField: true, hint: [1.5, 'c', 'comment'] }),
  bind('enter escape', [COMMENT], 'Keep the comment. Ctrl-J starts a new line', finishComment, { hint: [0, '⏎', 'keep'] }),
  bind('m', [DIFF], 'Make the reviewer’s finding your own comment', adoptFinding, { when: isOn('finding'), hint: [0.8, 'm', 'make it mine'] }),
  bind('x', [DIFF], 'Delete the comment', deleteComment, { when: isOn('comment'), hint: [3, 'x', 'delete'] }),
  bind('w', [DIFF], 'The whole change, or what is new since your review', toggleWhole, { when: hasRounds, hint: [3, 'w', 'whole/new'] }),
  bind('o', [DIFF], 'Open this line in your editor, in the worktree', editAtCursor, { brief: ['o', 'Edit at this line'], when: hasBranch, hint: [7, 'o', 'edit', isOn('code')] }),
  bind('r', [DIFF], 'Read the work again', (ui) => loadReview(ui)),
  bind('y', [DIFF], 'Land the work that is shown', landReviewed, { when: hasBranch, hint: [1, 'y', 'land'] }),
  bind('b', [DIFF], 'Send it back, with your comments', sendBackReviewed, { opensField: true, hint: [1, 'b', 'send back', canSendBack] }),
  bind('D', [DIFF, 'task'], 'Discard the work. It is kept under a ref', discard, { when: hasBranch, hint: [8, 'D', 'discard', (state) => state.view === 'review' || state.view === 'inbox'] }),
] };
