import { epicFile } from '../../../model/board.ts';
import type { TaskSummary } from '../../../model/summary.ts';
import type { EpicView } from '../../../model/views.ts';
import { showEpic } from '../../../operations/reading/show.ts';
import { clamp } from '../../../text/numbers.ts';
import { resetSelection, selectedIn } from '../../state/focus.ts';
import { bodyArea, inside, isNarrow, panesOf } from '../../state/layout.ts';
import { type EpicItem, epicsOf } from '../../state/lists.ts';
import { isFresh, markFresh, rememberLast } from '../../state/remember.ts';
import { type Area, createSlice, type List, type Pane, type State, type Ui } from '../../state/state.ts';
import { type Mouse, wheelLines, wheelTurn } from '../../terminal/parse-input.ts';
import type { Line } from '../../text/line.ts';
import { markdownLines } from '../../text/markdown.ts';
import { type MemberOrder, memberOrder } from './waves.ts';

type EpicPane = 'epics' | 'members' | 'plan';

type EpicsState = {
  pane: EpicPane;
  /** The selected epic in full, once it has been read. */
  epic: EpicView | undefined;
  /** The first visible line of its plan. */
  top: number;
};

export const epicsState = createSlice<EpicsState>({ pane: 'epics', epic: undefined, top: 0 });

export const EPIC_LIST: List<EpicItem> = {
  name: 'epics',
  items: ({ board }) => epicsOf(board),
  linesPerItem: 3,
  onPoint: (ui) => epicsState.update(ui, { pane: 'epics' }),
  onSelect(ui) {
    epicsState.update(ui, { top: 0 });
    resetSelection(ui, MEMBER_LIST);
  },
};

export const MEMBER_LIST: List<TaskSummary> = {
  name: 'members',
  items: (state) => orderOf(state).tasks,
  onPoint: (ui) => epicsState.update(ui, { pane: 'members' }),
};

export const selectedEpic = (state: State): EpicItem | undefined => selectedIn(state, EPIC_LIST);

export const orderOf = (state: State): MemberOrder => memberOrder(selectedEpic(state), state.board);

export function loadEpic(ui: Ui): void {
  const { board } = ui.state;
  const { epic } = epicsState.of(ui.state);
  const id = selectedEpic(ui.state)?.epic?.id;
  if (!id || (epic?.id === id && isFresh(epic, board))) return;
  const isBroken = board.problems.some(({ file, severity }) => severity === 'error' && file === epicFile(id));
  epicsState.update(ui, { epic: isBroken ? undefined : markFresh(showEpic(board, id), board) });
}

const planLines = rememberLast(markdownLines);

export function epicPanes(area: Area): { epics: Area; chart?: Area; members: Area; plan: Area } {
  if (isNarrow(area)) return { epics: area, members: area, plan: area };
  const left = clamp(Math.floor(area.width * 0.4), 32, 52);
  const chartHeight = area.height >= 30 ? 9 : 6;
  const hasChart = area.height >= 16;
  const planHeight = Math.floor(area.height * 0.45);
  return {
    epics: { width: left, height: area.height - (hasChart ? chartHeight : 0) },
    ...(hasChart && { chart: { width: left, height: chartHeight } }),
    members: { width: area.width - left, height: area.height - planHeight },
    plan: { width: area.width - left, height: planHeight },
  };
}

const planArea = (state: State): Area => inside(epicPanes(panesOf(state).main ?? bodyArea(state)).plan);

export function planPage(state: State): Line[] {
  const { epic } = epicsState.of(state);
  return epic && epic.id === selectedEpic(state)?.id ? planLines(epic.body, planArea(state).width) : [];
}

function scrollPlan(ui: Ui, distance: number): void {
  const hidden = planPage(ui.state).length - planArea(ui.state).height;
  epicsState.update(ui, { top: clamp(epicsState.of(ui.state).top + distance, 0, hidden) });
}

export const EPICS: Pane = {
  name: 'epics',
  keySets: ['navigation'],
  list: EPIC_LIST,
  isOutermost: true,
  open: (ui) => epicsState.update(ui, { pane: 'members' }),
};
export const MEMBERS: Pane = {
  name: 'members',
  keySets: ['navigation', 'task', 'cards'],
  list: MEMBER_LIST,
  peersOf: (state, id) =>
    orderOf(state)
      .groups.get(id)
      ?.tasks.map((task) => task.id),
};
export const PLAN: Pane = {
  name: 'plan',
  keySets: ['navigation'],
  list: EPIC_LIST,
  showsItem: true,
  scroll: scrollPlan,
};

const LEFT_TO_RIGHT: EpicPane[] = ['epics', 'members', 'plan'];

export function stepPane(ui: Ui, key: string): void {
  const index = LEFT_TO_RIGHT.indexOf(epicsState.of(ui.state).pane);
  const pane = LEFT_TO_RIGHT[index + (key === 'l' || key === 'right' ? 1 : -1)];
  if (pane) epicsState.update(ui, { pane });
}

export function pointAtPlan(ui: Ui, mouse: Mouse): void {
  if (wheelTurn(mouse)) {
    scrollPlan(ui, wheelLines(mouse));
  } else {
    epicsState.update(ui, { pane: 'plan' });
    ui.update({ opened: [] });
  }
}
