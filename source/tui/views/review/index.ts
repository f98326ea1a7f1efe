import { loadSelectedTask } from '../../actions/loading.ts';
import type { View } from '../../state/state.ts';
import { COMMENT, DIFF, REVIEW_KEYS } from './keys.ts';
import { keepCursorInSight } from './moving.ts';
import { leaveReview, loadColours } from './opening.ts';
import { ReviewView } from './review-view.tsx';
import { diffSearch } from './search.ts';
import { reviewState } from './state.ts';

export const reviewView: View = {
  name: 'review',
  Component: ReviewView,
  panes: [DIFF, COMMENT, diffSearch.field],
  focus(state) {
    const { editing, isSearching } = reviewState.of(state);
    return editing ? COMMENT : isSearching ? diffSearch.field : DIFF;
  },
  keys: REVIEW_KEYS,
  detailBeside: 'never',
  async load(ui) {
    await loadSelectedTask(ui);
    keepCursorInSight(ui);
    loadColours(ui);
  },
  goBack(ui) {
    const { anchor } = reviewState.of(ui.state);
    if (anchor) reviewState.update(ui, { anchor: undefined });
    else if (!diffSearch.clear(ui)) leaveReview(ui);
    return true;
  },
  // A large diff is let go. Its comments are on disk.
  onSwitchView: (ui) => reviewState.update(ui, { review: undefined, files: [], comments: [], editing: undefined }),
  onBoardChange(ui, before) {
    // A merge may give the task another number, and its number to another task.
    const { taskId } = reviewState.of(ui.state);
    const { tasks } = ui.state.board;
    const uid = before.board.tasks.get(taskId)?.uid;
    if (ui.state.view !== 'review' || !uid || tasks.get(taskId)?.uid === uid) return;
    const moved = [...tasks.values()].find((task) => task.uid === uid);
    reviewState.update(ui, { taskId: moved?.id ?? (tasks.has(taskId) ? 0 : taskId) });
  },
};
