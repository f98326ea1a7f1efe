// The demo's banner: which key to try next.
import { paneFocus } from '../state/focus.ts';
import type { Demo, State } from '../state/state.ts';
import { agentsOf } from '../state/team.ts';
import { bold, firstFitting, type Line, span } from '../text/line.ts';
import { inboxOf, selectedInboxItem } from '../views/inbox/state.ts';
import { reviewState } from '../views/review/state.ts';

/** A key is written in brackets. The second wording is for a narrow window. */
type Hint = [long: string, short: string];

const INBOX_HINTS: Record<string, Hint> = {
  permission: ['This agent waits to run a command. [y] allows it.', '[y] allows it'],
  question: ['Pick an answer with [1], [2] or [3], then [Enter].', '[1] then [Enter]'],
  review: ['The check has passed. [Enter] shows the diff.', '[Enter] shows the diff'],
};

function reviewHint(state: State): Hint {
  const { files, comments, editing, taskId } = reviewState.of(state);
  const isFlawed = files.some(({ hunks }) =>
    hunks.some(({ lines }) => lines.some(({ sign, text }) => sign === '+' && text.includes('console.log'))),
  );
  if (!state.board.tasks.get(taskId)?.submittedAt)
    return ['This is the work so far. [Esc] goes back.', '[Esc] goes back'];
  if (editing) return ['Type what is wrong, then [Enter].', 'Type, then [Enter]'];
  if (comments.length > 0) return ['[b] sends the work back with your comments.', '[b] sends it back'];
  if (isFlawed) return ['See the console.log? Go to it with [j], and comment with [c].', '[c] comments on a line'];
  return ['[y] lands it on main. Or [c] comments and [b] sends it back.', '[y] lands it'];
}

function hintFor(state: State, { taskIds }: Demo): Hint {
  const { view, board, team } = state;
  const inInbox = INBOX_HINTS[selectedInboxItem(state)?.kind ?? ''];
  if (view === 'review') return reviewHint(state);
  if (inInbox) return inInbox;
  if (taskIds.every((id) => !board.open.has(id))) {
    return view === 'digest'
      ? ['That was the whole loop. Look around, or quit with [q].', '[q] quits']
      : ['All three have landed. [W] sums it up.', '[W] sums it up'];
  }
  if (paneFocus(state).isField) return ['[Esc] goes back.', '[Esc] goes back'];
  if (inboxOf(state).length > 0) return ['An agent needs you. [2] opens the Inbox.', '[2] opens the Inbox'];
  if (team.runners.length === 0 && taskIds.some((id) => board.tasks.get(id)?.lastRunAt))
    return ['They have stopped. [T] starts them again.', '[T] starts them'];
  if (view !== 'agents') return ['No model runs, and costs are made up. [5] shows them at work.', '[5] shows them'];
  return agentsOf(team).length > 0
    ? ['[j] and [k] pick an agent, and [d] shows its diff so far.', '[j] [k] pick one']
    : ['They take the tasks labelled scripted. [1] shows the board.', '[1] shows the board'];
}

export function demoBanner(state: State, demo: Demo): Line {
  const [long, short] = hintFor(state, demo);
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
