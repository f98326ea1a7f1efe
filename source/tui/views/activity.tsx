import type { ReactElement } from 'react';
import type { Board } from '../../model/board.ts';
import type { Bodies } from '../../model/filter.ts';
import {
  type ActivityEntry,
  activityTest,
  matchingActivity,
  recentActivity,
} from '../../operations/reading/activity.ts';
import { ListPanel } from '../components/list-panel.tsx';
import { panelTitle } from '../components/panel.tsx';
import { authorOf, sectionHeading } from '../content/task-page.ts';
import { startJob } from '../jobs/background.ts';
import { paneFocus, resetSelection, selectedIndex, selectIndex } from '../state/focus.ts';
import { inside } from '../state/layout.ts';
import { isFresh, markFresh, rememberLast } from '../state/remember.ts';
import { createSlice, type List, type Ui, type View, type ViewProps } from '../state/state.ts';
import { gap, type Line, muted, pad, type Span, span } from '../text/line.ts';

/** The timeline is read this many entries at a time, as the selection reaches its end. */
const PAGE = 200;

/** `query` and `bodies` are those that the entries were read with. */
const activityState = createSlice<{ entries: ActivityEntry[]; query: string; bodies: Bodies | undefined }>({
  entries: [],
  query: '',
  bodies: undefined,
});

/** While older entries are searched for a new query, those at hand are narrowed at once. */
const narrowed = rememberLast((entries: ActivityEntry[], board: Board, query: string, bodies?: Bodies, me?: string) =>
  query ? entries.filter(activityTest(board, { query, bodies, me })) : entries,
);

const ACTIVITY_LIST: List<ActivityEntry> = {
  name: 'activity',
  items: (state) =>
    narrowed(activityState.of(state).entries, state.board, state.filter.text.trim(), state.bodies, state.me),
  linesPerItem: 2,
};

function loadActivity(ui: Ui): void {
  const { board, bodies, me } = ui.state;
  const query = ui.state.filter.text.trim();
  const { entries, ...readWith } = activityState.of(ui.state);
  const index = selectedIndex(ui.state, ACTIVITY_LIST);
  const wantsMore = index === entries.length - 1 && entries.length % PAGE === 0;
  if (!wantsMore && isFresh(entries, board) && readWith.query === query && readWith.bodies === bodies) return;
  const show = (found: ActivityEntry[]): void => {
    // A selection at the top moves to each new entry. Further down, it stays on the entry that is being read.
    const selected = selectedIndex(ui.state, ACTIVITY_LIST);
    if (selected > 0 || ui.state.opened.length > 0) ui.update(selectIndex(ui.state, ACTIVITY_LIST, selected));
    else resetSelection(ui, ACTIVITY_LIST);
    activityState.update(ui, { entries: markFresh(found, board), query, bodies });
  };
  const count = (Math.floor((index + 1) / PAGE) + 1) * PAGE;
  if (query) startJob(ui, 'Searching the history', () => matchingActivity(board, count, { query, bodies, me }), show);
  else show(recentActivity(board, count));
}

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

function ActivityView({ state, area }: ViewProps): ReactElement {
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

export const activityView: View = {
  name: 'activity',
  tab: 'Activity',
  Component: ActivityView,
  panes: [{ name: 'activity', keySets: ['navigation', 'task'], list: ACTIVITY_LIST, isOutermost: true }],
  isFiltered: true,
  onFilterChange: (ui) => resetSelection(ui, ACTIVITY_LIST),
  load: loadActivity,
  onSwitchView: (ui) => resetSelection(ui, ACTIVITY_LIST),
};
