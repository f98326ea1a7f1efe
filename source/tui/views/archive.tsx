import type { ReactElement } from 'react';
import type { Board } from '../../model/board.ts';
import { type Bodies, matchingTasks } from '../../model/filter.ts';
import type { TaskSummary } from '../../model/summary.ts';
import { LANE_NAMES } from '../../model/task.ts';
import { compareText } from '../../model/time.ts';
import { change, idsOf, nameTasks } from '../actions/changes.ts';
import { showView } from '../actions/navigation.ts';
import { draftNews } from '../actions/tasks.ts';
import { ListPanel } from '../components/list-panel.tsx';
import { age } from '../content/badges.ts';
import { confirm } from '../dialogs/actions.ts';
import { bind } from '../keys/binding.ts';
import { isArchived } from '../keys/task-keys.ts';
import { isInside, targetTasks } from '../state/focus.ts';
import { inside } from '../state/layout.ts';
import { rememberLast } from '../state/remember.ts';
import type { KeyGroup, List, State, Ui, View, ViewProps } from '../state/state.ts';
import { muted, span, spread } from '../text/line.ts';

const archiveFor = rememberLast((board: Board, query: string, bodies?: Bodies, me?: string): TaskSummary[] => {
  const archived = [...board.tasks.values()].filter((task) => task.archivedAt);
  return matchingTasks(archived, { query, bodies, me }, board).sort(
    (a, b) => compareText(b.archivedAt, a.archivedAt) || b.id - a.id,
  );
});

const archiveOf = (state: State): TaskSummary[] => archiveFor(state.board, state.filter.text, state.bodies, state.me);

const ARCHIVE_LIST: List<TaskSummary> = { name: 'archive', items: archiveOf };

async function restore(ui: Ui): Promise<void> {
  const tasks = targetTasks(ui.state);
  await change(ui, async ({ operations, session, record }) => {
    const steps = await operations.restoreTasks(session, idsOf(tasks));
    record(...steps);
    return `Restored ${nameTasks(tasks)}${draftNews(steps)}.`;
  });
  ui.update({ marked: new Set() });
}

function remove(ui: Ui): void {
  const tasks = targetTasks(ui.state);
  const text = `${tasks.length === 1 ? `${tasks[0]?.title}\n\n` : ''}Its file and attachments go too, and undo can’t bring them back.`;
  const run = async (): Promise<void> => {
    await change(ui, async ({ operations, session }) => {
      for (const { id } of tasks) await operations.removeTask(session, id);
      return `Deleted ${nameTasks(tasks)}.`;
    });
    ui.update({ opened: [] });
  };
  confirm(ui, `Delete ${nameTasks(tasks)}?`, text, { label: 'Delete for good', run });
}

function ArchiveView({ state, area }: ViewProps): ReactElement {
  return (
    <ListPanel
      state={state}
      list={ARCHIVE_LIST}
      area={area}
      name="Archive"
      empty={
        state.filter.text ? 'No archived task matches.' : 'Nothing is archived.\n\nPress x on a card to put it here.'
      }
      lines={(task, isSelected) => [
        spread(
          [muted(`${task.id} `.padStart(3)), span(task.title, { bold: isSelected })],
          [muted(`${LANE_NAMES[task.taskStatus]} ${age(task.archivedAt, state.now).padStart(4)}`)],
          inside(area).width,
        ),
      ]}
    />
  );
}

// biome-ignore format: a table reads best with one row to a line
const KEYS: KeyGroup = { title: 'Archive', bindings: [
  bind('A', ['navigation'], 'Show the archive', (ui) => showView(ui, 'archive'), { hint: [11, 'A', 'archived', (state) => !isInside(state)] }),
  bind('r x', ['task'], 'Restore an archived task', restore, { when: isArchived, hint: [1, 'r', 'restore'] }),
  bind('D', ['task'], 'Delete it for good', remove, { when: isArchived, hint: [4, 'D', 'delete'] }),
] };

export const archiveView: View = {
  name: 'archive',
  Component: ArchiveView,
  panes: [{ name: 'archive', keySets: ['navigation', 'task', 'cards'], list: ARCHIVE_LIST }],
  keys: KEYS,
  isFiltered: true,
};
