import { clamp } from '../../state/clamp.ts';
import type { Area } from '../../state/layout.ts';
import { bodyArea, inside, isNarrow, panesOf } from '../../state/layout.ts';
import { rememberLast } from '../../state/remember.ts';
import type { State } from '../../state/state.ts';
import type { Ui } from '../../state/ui.ts';
import type { Line } from '../../text/line.ts';
import { markdownLines } from '../../text/markdown.ts';
import { epicsState, selectedEpic } from './state.ts';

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

export function scrollPlan(ui: Ui, distance: number): void {
  const hidden = planPage(ui.state).length - planArea(ui.state).height;
  epicsState.update(ui, { top: clamp(epicsState.of(ui.state).top + distance, 0, hidden) });
}
