// The selected item of the Inbox, as lines.

import type { TaskView } from '../../../model/views.ts';
import { ago } from '../../content/badges.ts';
import { type Page, type Stop, sectionHeading, taskPage } from '../../content/task-page.ts';
import { inside } from '../../state/layout.ts';
import { loadedTask } from '../../state/selection.ts';
import type { State } from '../../state/state.ts';
import { bold, type Line, muted, span } from '../../text/line.ts';
import { hang, limitLines, paragraph, wrap } from '../../text/wrap.ts';
import { inboxPanes } from './layout.ts';
import type { AnswerDraft, InboxItem } from './state.ts';
import { inboxState, selectedInboxItem } from './state.ts';

const EMPTY: Page = { lines: [], stops: [] };
const NOTE_LINES = 4;

function questionPage(task: TaskView, draft: AnswerDraft | undefined, width: number): Page {
  const isStale = draft !== undefined && draft.requestId !== task.pendingRequestId;
  if (task.agentStatus !== 'pending') {
    const text = 'The question was withdrawn or answered meanwhile. Enter keeps your note as a comment.';
    return { lines: paragraph(text, width, 'danger'), stops: [] };
  }
  const warning = isStale ? paragraph('The question changed meanwhile. Your note is kept.', width, 'danger') : [];
  const { question = 'The agent waits for you.', choices = [], recommendedChoiceId } = task.pendingRequest ?? {};
  const lines = [...warning, ...paragraph(question, width, { bold: true }), []];
  const stops = choices.map(({ id, label }, index): Stop => {
    const isPicked = !isStale && id === draft?.choiceId;
    const marker = [bold(`${(index + 1) % 10} `, 'accent'), isPicked ? span('◉ ', 'accent') : muted('○ ')];
    const text = [span(label, { bold: isPicked }), span(id === recommendedChoiceId ? '  ★ recommended' : '', 'good')];
    const from = lines.length;
    lines.push(...hang(marker, wrap(text, width - 4)));
    return { from, to: lines.length };
  });
  return { lines, stops };
}

/** The agent's latest comment, which helps to judge submitted work or a silent claim. */
function lastNote({ history }: TaskView, width: number): Line[] {
  const note = history.findLast(({ kind, actor }) => kind === undefined && actor !== 'human');
  const lines = note ? limitLines(paragraph(note.reason, width - 2, { italic: true }), NOTE_LINES, width - 2) : [];
  return lines.map((line) => [muted('▎ '), ...line]);
}

function requestLines({ kind, since }: InboxItem, task: TaskView, now: number, width: number): Line[] {
  const key = (name: string, does: string): Line => [bold(`${name} `, 'accent'), span(does)];
  if (kind === 'review') {
    const heading = paragraph(`Submitted for your review ${ago(since, now)}.`, width, { bold: true });
    return [...heading, ...lastNote(task, width), [], key('y', 'Approve it'), key('b', 'Send it back, with a reason')];
  }
  const text = `${task.claimedBy ?? 'An agent'} holds this task, and last wrote ${ago(since, now) || 'long ago'}.`;
  return [
    ...paragraph(text, width, { bold: true }),
    ...lastNote(task, width),
    [],
    key('r', 'Release it for another agent'),
  ];
}

/** What is asked of the person, above the task that it is about. The stops are the choices. */
export function inboxPage(state: State): Page {
  const [item, loaded] = [selectedInboxItem(state), loadedTask(state)];
  if (!item || !loaded) return EMPTY;
  const { width } = inside(inboxPanes(state).item);
  const { lines, stops } =
    item.kind === 'question'
      ? questionPage(loaded.task, inboxState.of(state).answers.get(item.id), width)
      : { lines: requestLines(item, loaded.task, state.now, width), stops: [] };
  const context = taskPage(loaded, state.board, state.now, state.me, width, false).lines;
  return { lines: [...lines, [], sectionHeading('Task', width, String(item.id)), ...context], stops };
}
