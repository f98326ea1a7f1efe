// The selected item of the Inbox as lines, and scrolling them.
import { asksAboutFailure } from '../../../model/rules/tries.ts';
import { describeOrigin } from '../../../model/team/trust.ts';
import type { TaskView } from '../../../model/views.ts';
import { concernsOn, obstacleOf } from '../../../model/work/stage.ts';
import type { Proposal } from '../../../operations/plans/proposal.ts';
import { clamp, plural } from '../../../text/numbers.ts';
import { ago } from '../../content/badges.ts';
import { factLines, type Page, type Stop, sectionHeading, taskPage } from '../../content/task-page.ts';
import {
  checkLines,
  concernLines,
  countsLine,
  fileLine,
  lastNote,
  neighbourLines,
  outputLines,
  reasonLines,
  workFacts,
} from '../../content/work.ts';
import { codeLines } from '../../diff/code-lines.ts';
import { proposalLines } from '../../plans/page.ts';
import { planState } from '../../plans/state.ts';
import { loadedTask } from '../../state/focus.ts';
import { inside } from '../../state/layout.ts';
import { rememberLast } from '../../state/remember.ts';
import type { State, Ui } from '../../state/state.ts';
import { bold, type Line, muted, span } from '../../text/line.ts';
import { hang, paragraph, wrap } from '../../text/wrap.ts';
import type { InboxItem } from './items.ts';
import { redTargetLines } from './red-target.ts';
import { sandboxLines } from './sandbox.ts';
import { type AnswerDraft, inboxPanes, inboxState, selectedInboxItem } from './state.ts';

/** The stops are a question's choices. `mustRead` is the number of lines that hold a command to allow. */
type InboxPage = Page & { mustRead?: number };

const EMPTY: Page = { lines: [], stops: [] };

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

const LISTED_FILES = 12;
const LISTED_CONCERNS = 4;
const LOG_LINES = 8;

/** The keys that apply to the item, each with what it does. */
function keyLines(keys: Record<string, string>, width: number): Line[] {
  const facts = Object.entries(keys).map(([key, does]) => [bold(`${key} `, 'accent'), span(does)]);
  return factLines(facts, width);
}

const heading = (text: string, width: number): Line[] => paragraph(text, width, { bold: true });

/** Exactly as it would run: nothing is cut, and no character is hidden. */
function commandLines(text: string, width: number): Line[] {
  const lines = text.split('\n').flatMap((line) => codeLines(line, { color: 'code' }, [], width - 2));
  return lines.map((line) => [span('│ ', 'faint'), ...line]);
}
const keptCommandLines = rememberLast(commandLines);

/** The question and the command, and then the keys. */
function askingToRun(question: string, command: string, keys: Record<string, string>, width: number): InboxPage {
  const request = [...heading(question, width), ...keptCommandLines(command, width)];
  return { lines: [...request, [], ...keyLines(keys, width)], stops: [], mustRead: request.length };
}

function workLines(task: TaskView, state: State, width: number): Line[] {
  const files = state.team.changes.get(task.id)?.files;
  const listed = files?.slice(0, LISTED_FILES).map((file) => fileLine(file, Math.min(width, 76))) ?? [];
  const more = (files?.length ?? 0) - listed.length;
  const size = files ? [[span(plural(files.length, 'file'))], countsLine(files)] : [];
  const concerns = concernsOn(task, state.team);
  return [
    ...concerns.slice(0, LISTED_CONCERNS).flatMap((concern) => concernLines(concern, width)),
    ...(concerns.length > LISTED_CONCERNS ? [[muted(`  and ${concerns.length - LISTED_CONCERNS} more`)]] : []),
    ...(concerns.length > 0 ? reasonLines(task, width) : []),
    ...factLines([...size, ...workFacts(task)], width),
    ...checkLines(task, state.team, width),
    ...neighbourLines(task.id, state, width),
    ...lastNote(task, width),
    [],
    ...keyLines({ '⏎': 'Read the diff', y: 'Land', b: 'Send back', D: 'Discard' }, width),
    [],
    ...listed,
    ...(more > 0 ? [[muted(`  and ${more} more`)]] : []),
  ];
}

function proposalPage(task: TaskView, proposal: Proposal, width: number): InboxPage {
  const { waves, plan } = proposalLines(proposal, width);
  const hasCommands = proposal.tasks.some(({ acceptance }) => acceptance.some(({ check }) => check));
  const note = task.history.findLast(({ kind }) => kind === 'submit')?.reason ?? '';
  const request = [
    ...heading(proposal.epic?.name ?? task.title, width),
    ...paragraph(
      `${note}${hasCommands ? ' Approving it lets each $ command run on your machine.' : ''}`,
      width,
      'muted',
    ),
    ...keyLines({ '⏎': 'Read and edit', y: 'Approve', b: 'Revise', D: 'Discard' }, width),
    [],
    ...waves,
  ];
  return { lines: [...request, ...plan], stops: [], mustRead: hasCommands ? request.length : 0 };
}

function requestPage(item: InboxItem, task: TaskView | undefined, state: State, width: number): InboxPage {
  if (item.kind === 'permission') {
    const keys = { y: 'Allow', Y: 'Always, for this run', n: 'Deny', N: 'Deny, with a reason' };
    return askingToRun(`${item.agent.name} asks to use ${item.request.tool}:`, item.request.text, keys, width);
  }
  if (item.kind === 'command') {
    const origin = describeOrigin(item.command);
    const question =
      item.command.status === 'removed'
        ? `This was ${origin}, and has been taken away. Go on without it?`
        : `May this run on your machine, with your rights? It is ${origin}.`;
    return askingToRun(question, item.command.command, { y: 'Approve it' }, width);
  }
  if (item.kind === 'sandbox') return { lines: sandboxLines(item.question, width), stops: [] };
  if (item.kind === 'target') return { lines: redTargetLines(item, state, width), stops: [] };
  if (!task) return EMPTY;
  const page = (...lines: Line[]): Page => ({ lines, stops: [] });
  if (item.kind === 'question') {
    const { answers, log } = inboxState.of(state);
    const { lines, stops } = questionPage(task, answers.get(task.id), width);
    const output = asksAboutFailure(task) && log?.id === task.id ? outputLines(log.text, width, LOG_LINES) : [];
    return { lines: output.length > 0 ? [...lines, [], ...output] : lines, stops };
  }
  const asking = (text: string, note: Line[], keys: Record<string, string>): Page =>
    page(...heading(text, width), ...note, [], ...keyLines(keys, width));
  if (item.kind === 'versions') {
    const text = 'Two clones changed the same lines of its description, and both versions were kept.';
    return asking(text, [], { e: 'Keep the right lines, and delete the last one' });
  }
  if (item.kind === 'silent') {
    const text = `${task.claimedBy ?? 'An agent'} holds this task, and last wrote ${ago(item.since, state.now) || 'long ago'}.`;
    return asking(text, lastNote(task, width), { r: 'Release it for another agent' });
  }
  if (item.kind === 'blocked') {
    const cause = paragraph(obstacleOf(task, state.team) ?? '', width, 'danger');
    return page(
      ...heading('This can’t land yet. Clear the way, then press y.', width),
      ...cause,
      ...workLines(task, state, width),
    );
  }
  const { read } = planState.of(state);
  if (task.plan && read?.id === task.id) return proposalPage(task, read.proposal, width);
  if (task.branch) return page(...heading(task.title, width), ...workLines(task, state, width));
  const text = `Submitted for your review ${ago(item.since, state.now)}.`;
  return asking(text, lastNote(task, width), { y: 'Approve it', b: 'Send it back, with a reason' });
}

/** What is asked of the person, above the task that it is about. */
export function inboxPage(state: State): InboxPage {
  const [item, loaded] = [selectedInboxItem(state), loadedTask(state)];
  if (!item) return EMPTY;
  const { width } = inside(inboxPanes(state).item);
  const request = requestPage(item, loaded?.task, state, width);
  if (!loaded) return request;
  const context = taskPage(loaded, state.board, state.now, state.me, state.team, width, false).lines;
  return {
    ...request,
    lines: [...request.lines, [], sectionHeading('Task', width, String(loaded.task.id)), ...context],
  };
}

/** What the note takes of the item's pane. */
const NOTE_ROWS = 2;

const pageHeight = (state: State): number => inside(inboxPanes(state).item).height - NOTE_ROWS;

export function scrollItem(ui: Ui, distance: number): void {
  const hidden = inboxPage(ui.state).lines.length - pageHeight(ui.state);
  inboxState.update(ui, { top: clamp(inboxState.of(ui.state).top + distance, 0, hidden) });
}

export function revealChoice(ui: Ui, index: number): void {
  const stop = inboxPage(ui.state).stops[index];
  const { top } = inboxState.of(ui.state);
  if (stop) inboxState.update(ui, { top: Math.min(stop.from, Math.max(top, stop.to - pageHeight(ui.state))) });
}
