// How the screen is shared out. Views draw by it, and scrolling measures by it.
import { guideStep } from './guide.ts';
import { inboxOf } from './lists.ts';
import type { State } from './state.ts';
import { within } from './within.ts';

export type Area = { width: number; height: number };

export const MINIMUM_SIZE = { columns: 40, rows: 12 };
const ONE_PANE_BELOW = 72;
const SIDE_PANE_FROM = 140;
const INBOX_BESIDE_FROM = 110;

export const isNarrow = ({ width }: Area): boolean => width < ONE_PANE_BELOW;

/** What a panel's border and padding leave. */
export const inside = ({ width, height }: Area): Area => ({ width: width - 4, height: height - 2 });

export function hasFilterBar({ view, isFiltering, filter }: State): boolean {
  return isFiltering || (filter.text !== '' && (view === 'board' || view === 'archive'));
}

export function bodyArea(state: State): Area {
  const bars = [state.banner || guideStep(state.board), hasFilterBar(state)].filter(Boolean).length;
  return { width: state.size.columns, height: state.size.rows - 2 - bars };
}

/** The view and the Detail pane. Either may be missing. */
export function panesOf(state: State): { main?: Area; detail?: Area } {
  const body = bodyArea(state);
  const isOpened = state.opened.length > 0;
  if (body.width < SIDE_PANE_FROM || state.view === 'inbox') return isOpened ? { detail: body } : { main: body };
  if (!isOpened && state.view !== 'board') return { main: body };
  const width = Math.min(90, Math.floor(body.width * 0.37));
  return { main: { ...body, width: body.width - width }, detail: { ...body, width } };
}

/** The list is beside the item on a wide screen, above it on others, and left out on a very short one. */
export function inboxPanes(state: State): { list?: Area; item: Area; isBeside: boolean } {
  const { width, height } = bodyArea(state);
  if (width >= INBOX_BESIDE_FROM) {
    const listWidth = Math.floor(width / 3);
    return { list: { width: listWidth, height }, item: { width: width - listWidth, height }, isBeside: true };
  }
  if (height < 16) return { item: { width, height }, isBeside: false };
  const listHeight = 2 + within(inboxOf(state).length, 1, Math.floor(height / 5));
  return { list: { width, height: listHeight }, item: { width, height: height - listHeight }, isBeside: false };
}

export function epicPanes(area: Area): { epics: Area; chart?: Area; members: Area; plan: Area } {
  if (isNarrow(area)) return { epics: area, members: area, plan: area };
  const left = within(Math.floor(area.width * 0.4), 32, 52);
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

export function dialogArea({ size }: State): Area {
  return { width: Math.min(size.columns, 76), height: size.rows - (size.rows < 18 ? 1 : 2) };
}
