import type { ActivityEntry } from '../../../operations/reading/activity.ts';
import { recentActivity } from '../../../operations/reading/activity.ts';
import { isFresh, markFresh } from '../../state/freshness.ts';
import { resetSelection, selectedIndex, selectIndex } from '../../state/selection.ts';
import { createSlice } from '../../state/slice.ts';
import type { Ui } from '../../state/ui.ts';
import type { List } from '../../state/view.ts';

/** The timeline is read this many entries at a time, as the selection reaches its end. */
const PAGE = 200;

const activityState = createSlice<{ entries: ActivityEntry[] }>({ entries: [] });

export const ACTIVITY_LIST: List<ActivityEntry> = {
  name: 'activity',
  items: (state) => activityState.of(state).entries,
  linesPerItem: 2,
};

export function loadActivity(ui: Ui): void {
  const { board, opened } = ui.state;
  const { entries } = activityState.of(ui.state);
  const index = selectedIndex(ui.state, ACTIVITY_LIST);
  const wantsMore = index === entries.length - 1 && entries.length % PAGE === 0;
  if (!wantsMore && isFresh(entries, board)) return;
  // A selection at the top moves to each new entry. Further down, it stays on the entry that is being read.
  if (index > 0 || opened.length > 0) ui.update(selectIndex(ui.state, ACTIVITY_LIST, index));
  else resetSelection(ui, ACTIVITY_LIST);
  const count = (Math.floor((index + 1) / PAGE) + 1) * PAGE;
  activityState.update(ui, { entries: markFresh(recentActivity(board, count), board) });
}
