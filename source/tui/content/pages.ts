// The scrolling pages of the current state. Views draw them, and scrolling measures them.
import { describeProblem } from '../../model/board.ts';
import type { TaskView } from '../../model/views.ts';
import { bodyArea, epicPanes, inboxPanes, inside, panesOf } from '../state/layout.ts';
import type { InboxItem } from '../state/lists.ts';
import { rememberLast } from '../state/remember.ts';
import { selectedBrokenCard, selectedEpic, selectedInboxItem, selectedTask } from '../state/selection.ts';
import type { AnswerDraft, LoadedTask, State } from '../state/state.ts';
import { bold, type Line, muted, span } from '../text/line.ts';
import { markdownLines } from '../text/markdown.ts';
import { clamp, hang, paragraph, wrap } from '../text/wrap.ts';
import { ago } from './badges.ts';
import { type Page, type Stop, sectionHeading, taskPage } from './task-page.ts';

const EMPTY: Page = { lines: [], stops: [] };
const NOTE_LINES = 4;
const planLines = rememberLast(markdownLines);

/** The selected task in full, once it has been read. */
export function loadedTask(state: State): LoadedTask | undefined {
  return state.loaded && state.loaded.task.id === selectedTask(state)?.id ? state.loaded : undefined;
}

export function detailPage(state: State): Page {
  const { width } = inside(panesOf(state).detail ?? bodyArea(state));
  const broken = selectedBrokenCard(state);
  if (broken) {
    const advice = paragraph('Press e to mend it in your editor.', width, 'muted');
    return { lines: [...paragraph(describeProblem(broken.problem), width, 'danger'), [], ...advice], stops: [] };
  }
  const loaded = loadedTask(state);
  return loaded ? taskPage(loaded, state.board, state.now, width, true) : EMPTY;
}

export function planPage(state: State): Line[] {
  const { width } = inside(epicPanes(panesOf(state).main ?? bodyArea(state)).plan);
  return state.epic && state.epic.id === selectedEpic(state)?.id ? planLines(state.epic.body, width) : [];
}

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

/** The agent's last word is what a review or a silence is judged by. */
function lastNote({ history }: TaskView, width: number): Line[] {
  const note = history.findLast(({ kind, actor }) => kind === undefined && actor !== 'human');
  const lines = note ? clamp(paragraph(note.reason, width - 2, { italic: true }), NOTE_LINES, width - 2) : [];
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
      ? questionPage(loaded.task, state.answers.get(item.id), width)
      : { lines: requestLines(item, loaded.task, state.now, width), stops: [] };
  const context = taskPage(loaded, state.board, state.now, width, false).lines;
  return { lines: [...lines, [], sectionHeading('Task', width, String(item.id)), ...context], stops };
}
