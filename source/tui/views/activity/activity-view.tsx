import type { ReactElement } from 'react';
import type { ActivityEntry } from '../../../operations/reading/activity.ts';
import { ListPanel } from '../../components/list-panel.tsx';
import { panelTitle } from '../../components/panel.tsx';
import { authorOf, sectionHeading } from '../../content/task-page.ts';
import { paneFocus } from '../../state/focus.ts';
import { inside } from '../../state/layout.ts';
import type { ViewProps } from '../../state/view.ts';
import { gap, type Line, muted, pad, type Span, span } from '../../text/line.ts';
import { ACTIVITY_LIST } from './state.ts';

const ONE_LINE_FROM = 100;
const MARKS = new Map<string | undefined, Span>([
  ['create', muted('+')],
  ['move', span('→', 'accent')],
  ['claim', span('●', 'good')],
  ['ask', span('▲', 'attention')],
  ['answer', span('→', 'good')],
  ['submit', span('◆', 'attention')],
  ['send-back', span('←', 'danger')],
  ['finish', span('✓', 'good')],
  ['summary', span('»', 'accent')],
  [undefined, span('»', 'accent')],
]);

const dayOf = (time: string | number): string => new Date(time).toDateString();

function dayName(time: string, now: number): string {
  if (dayOf(time) === dayOf(now)) return 'Today';
  return dayOf(time) === dayOf(now - 86_400_000) ? 'Yesterday' : dayOf(time);
}

function entryLines(entry: ActivityEntry, isSelected: boolean, width: number, me: string | undefined): Line[] {
  const time = [
    muted(`${new Date(entry.at).toTimeString().slice(0, 5)} `),
    MARKS.get(entry.kind) ?? muted('·'),
    gap(1),
  ];
  const task = [muted(`${entry.taskId} `), span(entry.title, { bold: isSelected })];
  const author = authorOf(entry, me);
  const reason = entry.reason.slice(0, width * 4);
  if (width < ONE_LINE_FROM) {
    return [
      [...time, ...task],
      [gap(8), author, muted(reason)],
    ];
  }
  return [[...time, ...pad(task, Math.floor(width / 3)), gap(2), ...pad([author], 12), span(reason)]];
}

export function ActivityView({ state, area }: ViewProps): ReactElement {
  const { width } = inside(area);
  const lead = ({ at }: ActivityEntry, previous: ActivityEntry | undefined): Line[] =>
    previous && dayOf(previous.at) === dayOf(at)
      ? []
      : [...(previous ? [[]] : []), sectionHeading(dayName(at, state.now), width)];
  return (
    <ListPanel
      state={state}
      list={ACTIVITY_LIST}
      area={area}
      name="Activity"
      title={panelTitle('Activity', paneFocus(state).list === ACTIVITY_LIST)}
      empty={state.filter.text ? 'No entry matches.' : 'Nothing has happened yet.\n\nPress n to add a task.'}
      lead={lead}
      lines={(entry, isSelected) => entryLines(entry, isSelected, width, state.me)}
    />
  );
}
