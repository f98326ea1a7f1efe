// The sizes of the screen's parts. Drawing and scrolling both use them, so that they agree.
import { viewOf } from './focus.ts';
import { guideStep } from './lists.ts';
import type { Area, State } from './state.ts';

export const MINIMUM_SIZE = { columns: 40, rows: 12 };
const ONE_PANE_BELOW = 72;
const SIDE_PANE_FROM = 140;

export const isNarrow = ({ width }: Area): boolean => width < ONE_PANE_BELOW;

/** What a panel's border and padding leave. */
export const inside = ({ width, height }: Area): Area => ({ width: width - 4, height: height - 2 });

export function hasFilterBar(state: State): boolean {
  return state.isFiltering || (state.filter.text !== '' && viewOf(state).isFiltered === true);
}

export function bodyArea(state: State): Area {
  const bars = [state.demo || state.lostFiles.length || guideStep(state.board), hasFilterBar(state)].filter(
    Boolean,
  ).length;
  return { width: state.size.columns, height: state.size.rows - 2 - bars };
}

/** The view and the Detail pane. Either may be missing. */
export function panesOf(state: State): { main?: Area; detail?: Area } {
  const body = bodyArea(state);
  const isOpened = state.opened.length > 0;
  const { detailBeside } = viewOf(state);
  if (body.width < SIDE_PANE_FROM || detailBeside === 'never') return isOpened ? { detail: body } : { main: body };
  if (!isOpened && detailBeside !== 'always') return { main: body };
  const width = Math.min(90, Math.floor(body.width * 0.37));
  return { main: { ...body, width: body.width - width }, detail: { ...body, width } };
}

export function dialogArea({ size }: State): Area {
  return { width: Math.min(size.columns, 76), height: size.rows - (size.rows < 18 ? 1 : 2) };
}
