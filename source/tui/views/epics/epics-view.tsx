import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Board } from '../../../model/board.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import { useDispatch } from '../../components/lines.tsx';
import { ListPanel } from '../../components/list-panel.tsx';
import { emptyRows, Panel, panelTitle, rowsOf, scrolled } from '../../components/panel.tsx';
import {
  conditionsBadge,
  laneMark,
  ownerBadge,
  progressBar,
  progressText,
  quiet,
  stateBadge,
} from '../../content/badges.ts';
import { plansOf } from '../../plans/state.ts';
import { paneFocus } from '../../state/focus.ts';
import { inside, isNarrow } from '../../state/layout.ts';
import type { EpicItem } from '../../state/lists.ts';
import { rememberLast } from '../../state/remember.ts';
import type { State, ViewProps } from '../../state/state.ts';
import { bold, cut, firstFitting, join, type Line, lineWidth, muted, span, spread } from '../../text/line.ts';
import {
  EPIC_LIST,
  EPICS,
  epicPanes,
  epicsState,
  MEMBER_LIST,
  MEMBERS,
  orderOf,
  PLAN,
  planPage,
  pointAtPlan,
  selectedEpic,
} from './state.ts';
import { headingsAbove } from './waves.ts';

const BLOCKS = ' ▁▂▃▄▅▆▇█';
const DAY = 86_400_000;

const midnight = (time: number): number => new Date(time).setHours(0, 0, 0, 0);

/** Tasks finished on each of the last days, by local time, today last. Archived ones count. */
const finishedPerDay = rememberLast((board: Board, now: number, days: number): number[] => {
  const counts = Array.from({ length: days }, () => 0);
  const today = midnight(now);
  for (const { taskStatus, taskStatusChangedAt } of board.tasks.values()) {
    if (taskStatus !== 'done' || !taskStatusChangedAt) continue;
    const index = days - 1 - Math.round((today - midnight(Date.parse(taskStatusChangedAt))) / DAY);
    if (index in counts) counts[index] = (counts[index] ?? 0) + 1;
  }
  return counts;
});

/** Two cells a day, and a row of labels below. */
function chartLines(counts: number[], height: number): Line[] {
  const highest = Math.max(1, ...counts);
  const rows = height - 1;
  const bars = Array.from({ length: rows }, (_, row): Line => {
    const floor = (rows - 1 - row) * 8;
    return counts.map((count) => {
      const eighths = Math.min(8, Math.max(0, Math.ceil((count / highest) * rows * 8) - floor));
      return count === 0 && floor === 0 ? span('· ', 'faint') : span(`${BLOCKS[eighths]} `, 'good');
    });
  });
  return [
    ...bars,
    spread([muted(`${counts.length - 1}d ago`)], [muted(`today ${counts.at(-1)}`)], counts.length * 2 - 1),
  ];
}

/** Any wider, and the eye loses its way from a title to its state. */
const MEMBER_WIDTH = 90;

function epicLines({ epic, counts }: EpicItem, isSelected: boolean, width: number): Line[] {
  const name = [span(epic?.name ?? 'No epic', { bold: isSelected })];
  const id = epic && epic.name.toUpperCase() !== epic.id ? [bold(epic.id, epic.color)] : [];
  const progress = [muted(` ${progressText(counts)}`.padStart(6))];
  return [
    lineWidth([...name, ...id]) < width ? spread(name, id, width) : name,
    [...progressBar(counts, width - lineWidth(progress), epic?.color), ...progress],
  ];
}

function EpicList({ state, area }: ViewProps): ReactElement {
  return (
    <ListPanel
      state={state}
      list={EPIC_LIST}
      keepsSelection
      area={area}
      name="Epics"
      title={panelTitle('Epics', paneFocus(state) === EPICS, state.board.epics.size)}
      empty={'An epic groups tasks under one plan.\n\nPress n to add one.'}
      lead={(_, previous) => (previous && area.height >= 14 ? [[]] : [])}
      lines={(item, isSelected) => epicLines(item, isSelected, inside(area).width)}
    />
  );
}

function memberLine(task: TaskSummary, isSelected: boolean, state: State, width: number): Line {
  const style = { bold: isSelected, color: task.taskStatus === 'done' && !isSelected ? 'muted' : undefined };
  const idColor = orderOf(state).longestChain.includes(task.id) ? 'accent' : 'muted';
  const title = [laneMark(task), span(` ${String(task.id).padStart(2)} `, idColor), span(task.title, style)];
  if (task.taskStatus === 'done') return title;
  const badges = [ownerBadge(task, state), stateBadge(task, state)];
  const room = Math.max(14, width - lineWidth(title) - 1);
  const facts = firstFitting([join([...badges, conditionsBadge(task)]), join(badges)], room);
  return spread(title, cut(facts, room), width);
}

function Members({ state, area }: ViewProps): ReactElement {
  const item = selectedEpic(state);
  const { todo = 0, doing = 0, done = 0 } = item?.counts ?? {};
  const kind = plansOf(state.board).has(item?.id ?? null) ? 'Proposal' : 'Tasks';
  const name = isNarrow(area) && area.width === state.size.columns ? item?.id || kind : kind;
  return (
    <ListPanel
      state={state}
      list={MEMBER_LIST}
      area={area}
      name={name}
      title={[
        ...panelTitle(name, paneFocus(state) === MEMBERS),
        muted(` ${todo} todo · ${doing} doing · ${done} done`),
      ]}
      empty={
        item
          ? `No tasks yet.\n\nPress ${epicsState.of(state).pane === 'members' ? '' : 'Enter, then '}n to add one.`
          : ''
      }
      lead={(task, previous) => headingsAbove(orderOf(state), task, previous, inside(area).width)}
      lines={(task, isSelected) => [memberLine(task, isSelected, state, Math.min(MEMBER_WIDTH, inside(area).width))]}
    />
  );
}

function Plan({ state, area }: ViewProps): ReactElement {
  const dispatch = useDispatch();
  const { rows, foot } = scrolled(planPage(state), epicsState.of(state).top, inside(area).height);
  const isFocused = paneFocus(state) === PLAN;
  const empty = selectedEpic(state)?.epic ? 'No plan yet. Press i on the epic to write one.' : '';
  return (
    <Panel
      area={area}
      title={panelTitle('Plan', isFocused)}
      foot={foot}
      rows={rows.length > 0 ? rows : emptyRows(empty, area)}
      isFocused={isFocused}
      onMouse={(mouse) => dispatch((ui) => pointAtPlan(ui, mouse))}
    />
  );
}

function Chart({ state, area }: ViewProps): ReactElement {
  const { width, height } = inside(area);
  const counts = finishedPerDay(state.board, state.now, Math.floor(width / 2));
  return (
    <Panel
      area={area}
      title={panelTitle('Finished per day', false)}
      aside={quiet(counts.some(Boolean) ? `max ${Math.max(...counts)}` : '')}
      rows={rowsOf(chartLines(counts, height))}
    />
  );
}

export function EpicsView({ state, area }: ViewProps): ReactElement {
  if (isNarrow(area)) {
    const Pane = { epics: EpicList, members: Members, plan: Plan }[epicsState.of(state).pane];
    return <Pane state={state} area={area} />;
  }
  const { epics, chart, members, plan } = epicPanes(area);
  return (
    <Box>
      <Box flexDirection="column">
        <EpicList state={state} area={epics} />
        {chart && <Chart state={state} area={chart} />}
      </Box>
      <Box flexDirection="column">
        <Members state={state} area={members} />
        <Plan state={state} area={plan} />
      </Box>
    </Box>
  );
}
