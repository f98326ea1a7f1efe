import type { Board } from '../../../model/board.ts';
import type { Bodies } from '../../../model/filter.ts';
import { matchingTasks } from '../../../model/filter.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { compareText } from '../../../model/time.ts';
import { rememberLast } from '../../state/remember.ts';
import type { State } from '../../state/state.ts';
import type { List } from '../../state/view.ts';

const archiveFor = rememberLast((board: Board, query: string, bodies?: Bodies, me?: string): TaskSummary[] => {
  const archived = [...board.tasks.values()].filter((task) => task.archivedAt);
  return matchingTasks(archived, { query, bodies, me }, board).sort(
    (a, b) => compareText(b.archivedAt, a.archivedAt) || b.id - a.id,
  );
});

const archiveOf = (state: State): TaskSummary[] => archiveFor(state.board, state.filter.text, state.bodies, state.me);

export const ARCHIVE_LIST: List<TaskSummary> = { name: 'archive', items: archiveOf };
