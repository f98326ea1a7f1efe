// A whole task as lines, for the Detail pane and the Inbox.

import type { Board } from '../../model/board.ts';
import { concerns, isOwnEntry } from '../../model/people.ts';
import { describeAnswer } from '../../model/rules/decisions.ts';
import { isOpen, summarize } from '../../model/summary.ts';
import { type Condition, conditionText, type HistoryEntry, LANE_NAMES } from '../../model/task.ts';
import type { TaskView } from '../../model/views.ts';
import { isPersonal } from '../state/lists.ts';
import { rememberLast } from '../state/remember.ts';
import type { LoadedTask } from '../state/state.ts';
import type { Team } from '../state/team.ts';
import { bold, join, type Line, lineWidth, muted, type Span, span, spread } from '../text/line.ts';
import { markdownLines } from '../text/markdown.ts';
import { hang, paragraph, wrap } from '../text/wrap.ts';
import { age, ago, laneMark, type Moment, quiet, stateBadge } from './badges.ts';
import { checkLines, countsLine, neighbourLines, workFacts } from './work.ts';

/** Lines that can be selected: a condition to tick, or a task to open. */
export type Stop = { from: number; to: number; conditionId?: string; taskId?: number };
export type Page = { lines: Line[]; stops: Stop[] };

type Block = { lines: Line[]; conditionId?: string; taskId?: number };

const MAX_HISTORY = 200;
const bodyLines = rememberLast(markdownLines);

/** With a space after it, unless nobody is named. */
export function authorOf(entry: HistoryEntry, me: string | undefined): Span {
  const { actor, by } = entry;
  if (actor === 'human') return span(`${isOwnEntry(entry, me) ? 'you' : (by ?? 'a person')} `, 'code');
  return span(`${by ?? (actor ? 'agent' : '')} `.trimStart(), 'accent');
}

export function sectionHeading(name: string, width: number, note = ''): Line {
  const label = [bold(name), muted(note ? ` ${note} ` : ' ')];
  return [...label, span('─'.repeat(Math.max(0, width - lineWidth(label))), 'faint')];
}

/** As many facts to a line as fit whole. */
export function factLines(facts: Line[], width: number): Line[] {
  const lines: Line[] = [];
  for (const fact of facts) {
    const last = lines.pop() ?? [];
    const joined = join([last, fact]);
    lines.push(...(lineWidth(joined) <= width ? [joined] : [last, ...wrap(fact, width)]));
  }
  return lines;
}

function summaryLines(task: TaskView, moment: Moment, width: number): Line[] {
  const epic = task.epicId === null ? undefined : moment.board.epics.get(task.epicId);
  const badge = stateBadge(summarize(task), moment);
  const isHolderShown = badge.some(({ text }) => task.claimedBy && text.endsWith(task.claimedBy));
  const holder = task.claimedBy ?? (isOpen(task) && !task.submittedAt && !isPersonal(moment) ? 'for an agent' : '');
  const isMine = concerns(task, moment.me);
  const facts = [
    [span(task.archivedAt ? `Archived from ${LANE_NAMES[task.taskStatus]}` : LANE_NAMES[task.taskStatus])],
    badge,
    quiet(task.assignee === 'human' ? (isMine ? 'yours' : 'for a person') : isHolderShown ? '' : holder),
    quiet(task.owner ? `owned by ${isMine ? 'you' : task.owner}` : ''),
    epic ? [span(epic.name, { color: epic.color })] : [],
    quiet(task.review && isOpen(task) && !task.submittedAt ? `needs ${isMine ? 'your' : 'their'} sign-off` : ''),
    quiet(task.labels.join(', ')),
    quiet(task.updatedAt ? ago(task.updatedAt, moment.now) : ''),
  ];
  return [...wrap([bold(task.title)], width), ...factLines(facts, width)];
}

function link(relation: string, id: number, board: Board, width: number): Block {
  const task = board.tasks.get(id);
  const missing = board.unreadable.has(id) ? 'can’t be read' : 'doesn’t exist';
  const target = task ? [laneMark(task), muted(` ${id} `), span(task.title)] : [span(`✗ ${id} ${missing}`, 'danger')];
  return { lines: [spread([muted(relation.padEnd(10)), ...target], [], width)], ...(task && { taskId: id }) };
}

/** Conditions often name commands, in backticks as Markdown does. */
export function conditionLines(condition: Condition, width: number): Line[] {
  const { done: isDone, check } = condition;
  const styled = (part: string, index: number): Span => span(part, isDone ? 'muted' : index % 2 ? 'code' : undefined);
  const lines = conditionText(condition)
    .split('\n')
    .flatMap((line) => wrap(line.split(/`([^`]+)`/).map(styled), width - 4));
  const command = check ? paragraph(`$ ${check}`, width - 4, 'muted') : [];
  return hang([isDone ? span('[✓] ', 'good') : muted('[ ] ')], [...lines, ...command]);
}

function historyLines(history: HistoryEntry[], { now, me }: Moment, width: number): Line[] {
  // An agent's prompt has a person's entries however old they are, and an imported comment counts as one.
  const shown = history.filter(({ actor }, index) => index >= history.length - MAX_HISTORY || actor !== 'ai').reverse();
  const lines = shown.flatMap((entry) => {
    const [first = '', ...rest] = entry.reason.split('\n');
    const style = entry.kind ? 'muted' : undefined;
    const text = [
      ...wrap([authorOf(entry, me), span(first, style)], width - 5),
      ...rest.flatMap((each) => paragraph(each, width - 5, style)),
    ];
    return hang([muted(`${age(entry.at, now).padStart(4)} `)], text);
  });
  const hidden = history.length - shown.length;
  return hidden > 0 ? [...lines, [muted(`${hidden} older entries by agents are in the file.`)]] : lines;
}

function buildPage(
  { task, attachments }: LoadedTask,
  board: Board,
  now: number,
  me: string | undefined,
  team: Team,
  width: number,
  hasQuestion: boolean,
): Page {
  const moment = { board, now, me, team };
  const page: Page = { lines: summaryLines(task, moment, width), stops: [] };
  const section = (name: string, blocks: Block[], note?: string): void => {
    if (blocks.every(({ lines }) => lines.length === 0)) return;
    page.lines.push([], sectionHeading(name, width, note));
    for (const { lines, ...target } of blocks) {
      const from = page.lines.length;
      page.lines = page.lines.concat(lines);
      if (target.conditionId || target.taskId) page.stops.push({ from, to: page.lines.length, ...target });
    }
  };

  const problems = board.problems.filter(({ file }) => file.startsWith(`tasks/${task.id}/`));
  section(
    'Problems',
    problems.map(({ line, reason }) => ({
      lines: paragraph(`${line ? `Line ${line}: ` : ''}${reason}`, width, 'danger'),
    })),
  );
  if (task.pendingRequest && hasQuestion) {
    const { question, choices, recommendedChoiceId } = task.pendingRequest;
    const options = choices.flatMap(({ id, label }) =>
      hang([muted('• ')], wrap([span(label), muted(id === recommendedChoiceId ? ' ★ recommended' : '')], width - 2)),
    );
    section('Question', [{ lines: [...paragraph(question, width, 'attention'), ...options] }], 'press a to answer');
  }
  const conditions = task.acceptance.map((condition) => ({
    conditionId: condition.id,
    lines: conditionLines(condition, width),
  }));
  section('Conditions', conditions, `${task.acceptance.filter(({ done }) => done).length}/${conditions.length}`);
  const facts = [countsLine(team.changes.get(task.id)?.files ?? []), ...workFacts(task)].filter(
    (fact) => fact.length > 0,
  );
  const work = [
    ...factLines(facts, width),
    ...checkLines(task, team, width),
    ...neighbourLines(task.id, { board, team }, width),
  ];
  // The Inbox puts submitted work at its own top.
  if (hasQuestion || !task.submittedAt)
    section('Work', [{ lines: work }], task.branch || task.landed ? 'd shows the diff' : '');
  const dependents = [...board.tasks.values()].filter(({ dependsOn }) => dependsOn.includes(task.id));
  section('Dependencies', [
    ...task.dependsOn.map((id) => link('needs', id, board, width)),
    ...dependents.map(({ id }) => link('needed by', id, board, width)),
  ]);
  section('Description', [{ lines: bodyLines(task.body, width) }]);
  const answers = task.requestAnswers.map((answer) => ({
    lines: [
      ...paragraph(answer.question, width, 'muted'),
      ...hang([span('→ ', 'good')], paragraph(describeAnswer(answer), width - 2)),
    ],
  }));
  section('Decisions', answers);
  section('Attachments', [{ lines: attachments.flatMap((name) => paragraph(name, width)) }]);
  section('History', [{ lines: historyLines(task.history, moment, width) }]);
  return page;
}

/** The Inbox shows the question itself, and so asks for the page without it. */
export const taskPage = rememberLast(buildPage);
