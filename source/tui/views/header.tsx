import type { ReactElement } from 'react';
import { isChoiceDigit } from '../actions/answering.ts';
import { showView } from '../actions/navigation.ts';
import { Lines } from '../components/lines.tsx';
import { useDispatch } from '../components/use-dispatch.ts';
import { inboxOf, runningCount } from '../state/lists.ts';
import type { State, ViewName } from '../state/state.ts';
import { bold, cut, gap, join, type Line, lineWidth, muted, span, spread } from '../text/line.ts';

const TABS: Array<[ViewName, string]> = [
  ['board', 'Board'],
  ['inbox', 'Inbox'],
  ['epics', 'Epics'],
  ['activity', 'Activity'],
];

function tabs(state: State, isShort: boolean): Line[] {
  return TABS.map(([view, name], index) => {
    // A digit that would pick a choice is not offered as the way to a view.
    const digit = state.answering || isChoiceDigit(state, String(index + 1)) ? ' ' : String(index + 1);
    const label = digit === ' ' ? `  ${name}  ` : ` ${digit} ${name} `;
    if (view === state.view) return [span(label, { bold: true, inverse: true, color: 'accent' })];
    return [muted(isShort ? ` ${digit} ` : label)];
  });
}

function summary(state: State, isShort: boolean): Line {
  const [waiting, running] = [inboxOf(state).length, runningCount(state.board)];
  const needs = isShort ? '' : ` ${waiting === 1 ? 'needs' : 'need'} you`;
  return join(
    [
      waiting > 0 ? [bold(`▲ ${waiting}${needs}`, 'attention')] : [],
      running > 0 ? [span(`● ${running}${isShort ? '' : ' running'}`, 'good')] : [],
      state.marked.size > 0 ? [bold(`+ ${state.marked.size}${isShort ? '' : ' marked'}`, 'code')] : [],
    ],
    gap(2),
  );
}

export function Header({ state }: { state: State }): ReactElement {
  const dispatch = useDispatch();
  const width = state.size.columns;
  const shownTabs = tabs(state, width < 72);
  const right = shownTabs.flat();
  const room = width - lineWidth(right) - 2;
  const name = [bold(state.board.settings.name)];
  const named = (facts: Line): Line => join([cut(name, Math.max(6, room - lineWidth(facts) - 2)), facts], gap(2));
  const full = join([name, state.branch ? [muted(state.branch)] : [], summary(state, false)], gap(2));
  const left = [full, named(summary(state, false))].find((line) => lineWidth(line) <= room);
  const pick = (x: number): void => {
    const index = shownTabs.findLastIndex((_, each) => x >= width - lineWidth(shownTabs.slice(each).flat()));
    const view = TABS[index]?.[0];
    if (view) dispatch((ui) => showView(ui, view));
  };
  return (
    <Lines
      width={width}
      lines={[spread([gap(1), ...(left ?? named(summary(state, true)))], right, width)]}
      onMouse={({ action, x }) => action === 'click' && pick(x)}
    />
  );
}
