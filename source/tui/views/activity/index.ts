import { resetSelection } from '../../state/selection.ts';
import type { View } from '../../state/view.ts';
import { ActivityView } from './activity-view.tsx';
import { ACTIVITY_LIST, loadActivity } from './state.ts';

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
