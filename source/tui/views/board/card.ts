import { type Problem, placeOf } from '../../../model/board.ts';
import { isSilent } from '../../../model/readiness.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { clamp } from '../../../text/numbers.ts';
import {
  age,
  conditionsBadge,
  type Moment,
  ownerBadge,
  progressBar,
  progressText,
  quiet,
  stateBadge,
} from '../../content/badges.ts';
import { workBadges } from '../../content/work.ts';
import type { EpicItem } from '../../state/lists.ts';
import type { ItemId } from '../../state/state.ts';
import { bold, cut, join, type Line, lineWidth, muted, span, spread } from '../../text/line.ts';
import { hang, limitLines, paragraph, wrap } from '../../text/wrap.ts';

export type BrokenCard = { id: ItemId; problem: Problem };

/** A title gets about this many cells, in as many lines as that takes. */
const TITLE_CELLS = 80;

/** The most useful facts are given first. Those at the end are dropped until the rest fit. */
function factLine(facts: Line[], width: number): Line {
  const kept = facts.filter((fact) => fact.length > 0);
  while (kept.length > 1 && lineWidth(join(kept)) > width) kept.pop();
  return cut(join(kept), width);
}

function factLines(task: TaskSummary, moment: Moment, width: number): Line[] {
  if (task.agentStatus === 'pending') {
    const question = hang([span('▲ ', 'attention')], paragraph(task.question ?? 'Needs you', width - 2, 'attention'));
    const facts = [quiet(task.claimedBy ?? ''), conditionsBadge(task), quiet(age(task.askedAt, moment.now))];
    return [...limitLines(question, 2, width), factLine(facts, width)];
  }
  const isStalled = isSilent(task, moment.now);
  const since = task.taskStatus === 'done' ? task.taskStatusChangedAt : task.updatedAt;
  const facts = [
    ownerBadge(task, moment),
    stateBadge(task, moment),
    quiet(isStalled ? (task.claimedBy ?? '') : ''),
    conditionsBadge(task),
    quiet(isStalled ? '' : age(since, moment.now)),
    ...task.labels.map(quiet),
  ];
  return [factLine(facts, width)];
}

export function cardLines(task: TaskSummary, moment: Moment, width: number, isSelected: boolean): Line[] {
  const number = [span(`${task.id} `.padStart(3), isSelected ? 'accent' : 'muted')];
  const room = width - lineWidth(number);
  const title = limitLines(
    wrap([span(task.title, { bold: isSelected })], room),
    clamp(Math.ceil(TITLE_CELLS / room), 2, 4),
    room,
  );
  return hang(number, [
    ...title,
    ...[...factLines(task, moment, room), factLine(workBadges(task, moment), room)].filter((line) => line.length > 0),
  ]);
}

export function brokenCardLines({ problem }: BrokenCard, width: number): Line[] {
  const place = wrap([bold(placeOf(problem), 'danger')], width - 3);
  const reason = limitLines(paragraph(problem.reason, width - 3, 'muted'), 3, width - 3);
  return hang([span(' ✗ ', 'danger')], [...place, ...reason]);
}

export function epicHeading({ epic, counts }: EpicItem, width: number): Line {
  if (!epic) return [muted('No epic')];
  const text = progressText(counts);
  const barWidth = clamp(width - epic.id.length - text.length - 2, 0, 12);
  const bar = barWidth >= 4 ? progressBar(counts, barWidth, epic.color) : [];
  return spread([bold(epic.id, epic.color)], [...bar, muted(` ${text}`)], width);
}
