// The demo's banner: which key to try next.

import { concernsOn } from '../../model/work/stage.ts';
import { hasPlan } from '../plans/state.ts';
import { paneFocus } from '../state/focus.ts';
import { openOf } from '../state/lists.ts';
import type { State } from '../state/state.ts';
import { bold, firstFitting, type Line, span } from '../text/line.ts';
import { inboxOf, selectedInboxItem } from '../views/inbox/state.ts';
import { reviewState } from '../views/review/state.ts';

/** A key is written in brackets. The second wording is for a narrow window. */
type Hint = [long: string, short: string];

const WORK_HINT: Hint = ['It has passed the check and a reviewer. [Enter] shows the diff.', '[Enter] shows the diff'];

function inboxHint(state: State): Hint | undefined {
  const { kind, task } = selectedInboxItem(state) ?? {};
  if (kind === 'permission') return ['This agent waits to run a command. [y] allows it.', '[y] allows it'];
  if (kind === 'question') return ['Pick an answer with [1], [2] or [3], then [Enter].', '[1] then [Enter]'];
  if (kind !== 'review' || !task) return undefined;
  if (task.plan) return ['Nothing starts before you approve the plan with [y].', '[y] approves it'];
  const hasConcern = concernsOn(task, state.team).length > 0;
  return hasConcern ? ['The check passes, but there is a concern. Press [Enter].', WORK_HINT[1]] : WORK_HINT;
}

function reviewHint(state: State): Hint {
  const { review, comments, editing, taskId } = reviewState.of(state);
  if (!state.board.tasks.get(taskId)?.submittedAt)
    return ['This is the work so far. [Esc] goes back.', '[Esc] goes back'];
  if (editing) return ['Type what is wrong, then [Enter].', 'Type, then [Enter]'];
  if (comments.length > 0) return ['[b] sends the work back with your comments.', '[b] sends it back'];
  if (review?.concerns.length)
    return ['[Enter] goes to the skipped test, and [c] comments on it.', '[Enter], then [c]'];
  if (review?.verdict?.findings.length)
    return ['The reviewer’s finding is minor. [y] lands it on main.', '[y] lands it'];
  return ['[y] lands it on main. Or [c] comments and [b] sends it back.', '[y] lands it'];
}

function hintFor(state: State): Hint {
  const { view, board, team, dialog } = state;
  if (!hasPlan(board) && dialog?.kind === 'form')
    return ['The script knows this goal. [Enter] sends it.', '[Enter] sends it'];
  if (!hasPlan(board)) return ['It begins with a goal. Press [P].', '[P] plans a goal'];
  if (dialog) return ['[Enter] goes on, and [Esc] goes back.', '[Esc] goes back'];
  if (view === 'review') return reviewHint(state);
  const inInbox = inboxHint(state);
  if (inInbox) return inInbox;
  if (openOf(board).every(({ isDraft }) => isDraft)) {
    return view === 'digest'
      ? ['That was the whole loop. Look around, or quit with [q].', '[q] quits']
      : ['The plan is done. [W] sums it up.', '[W] sums it up'];
  }
  if (paneFocus(state).isField) return ['[Esc] goes back.', '[Esc] goes back'];
  if (inboxOf(state).length > 0) return ['An agent needs you. [2] opens the Inbox.', '[2] opens the Inbox'];
  if (team.runners.length === 0 && state.jobs.length === 0)
    return ['They have stopped. [T] starts them again.', '[T] starts them'];
  return view === 'agents'
    ? ['No model runs, and the costs are made up. [1] shows the board.', '[1] shows the board']
    : ['They are at work. [5] shows how.', '[5] shows them'];
}

export function demoBanner(state: State): Line {
  const [long, short] = hintFor(state);
  const line = (label: string, hint: string): Line => [
    bold(` ${label}  `, 'code'),
    ...hint.split(/\[(.+?)\]/).map((text, index) => (index % 2 ? bold(text, 'accent') : span(text))),
  ];
  const wordings = [
    line('Demo with scripted agents', long),
    line('Scripted agents', long),
    line('Scripted agents', short),
  ];
  return firstFitting([...wordings, line('Scripted', short)], state.size.columns);
}
