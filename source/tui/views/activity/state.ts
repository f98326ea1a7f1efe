import type { Board } from '../../../model/board.ts';
import type { Bodies } from '../../../model/filter.ts';
import type { ActivityEntry } from '../../../operations/reading/activity.ts';
import { activityTest, matchingActivity, recentActivity } from '../../../operations/reading/activity.ts';
import { startJob } from '../../jobs/background.ts';
import { isFresh, markFresh } from '../../state/freshness.ts';
import { rememberLast } from '../../state/remember.ts';
import { resetSelection, selectedIndex, selectIndex } from '../../state/selection.ts';
import { createSlice } from '../../state/slice.ts';
import type { Ui } from '../../state/ui.ts';
import type { List } from '../../state/view.ts';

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

export const ACTIVITY_LIST: List<ActivityEntry> = {
  name: 'activity',
  items: (state) =>
    narrowed(activityState.of(state).entries, state.board, state.filter.text.trim(), state.bodies, state.me),
  linesPerItem: 2,
};

export function loadActivity(ui: Ui): void {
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
