import type { ReactElement } from 'react';
import { showNumberedView, shownTabsOf, showView } from '../actions/navigation.ts';
import { Lines, useDispatch } from '../components/lines.tsx';
import { quiet } from '../content/badges.ts';
import { bindingFor } from '../keys/key-table.ts';
import { runningCount } from '../state/lists.ts';
import type { State } from '../state/state.ts';
import { bold, cut, gap, join, type Line, lineWidth, muted, span, spread } from '../text/line.ts';
import { costToday } from '../views/agents/team/state.ts';
import { ownInboxOf } from '../views/inbox/state.ts';

function tabs(state: State, isShort: boolean): Line[] {
  const uncovered = { ...state, dialog: undefined, isFiltering: false };
  return shownTabsOf(state).map(({ name: view, tab, tabNote }, index) => {
    // A digit is left out while it does something else, such as picking a choice.
    const digit = bindingFor(uncovered, String(index + 1))?.run === showNumberedView ? String(index + 1) : ' ';
    const name = [tab, isShort ? '' : tabNote?.(state)].filter(Boolean).join(' ');
    const label = digit === ' ' ? `  ${name}  ` : ` ${digit} ${name} `;
    if (view === state.view) return [span(label, { bold: true, inverse: true, color: 'accent' })];
    return [muted(isShort ? ` ${digit} ` : label)];
  });
}

function syncTrouble({ sync }: State, isShort: boolean): Line {
  if (!sync?.error) return [];
  return [bold(sync.unsent > 0 ? `↑ ${sync.unsent}${isShort ? '' : ' unsent'}` : 'offline', 'attention')];
}

/** What needs the person is the last to lose its words. */
function summary(state: State, isShort: boolean, isCountBare = isShort): Line {
  const [waiting, running] = [ownInboxOf(state).length, runningCount(state.board, state.team)];
  const needs = isCountBare ? '' : ` ${waiting === 1 ? 'needs' : 'need'} you`;
  return join(
    [
      waiting > 0 ? [bold(`▲ ${waiting}${needs}`, 'attention')] : [],
      running > 0 ? [span(`● ${running}${isShort ? '' : ' running'}`, 'good')] : [],
      syncTrouble(state, isShort),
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
  const place = state.sync?.hasRemote && state.sync.lastSyncAt && !state.sync.error ? 'synced' : state.branch;
  const cost = costToday(state);
  const [branch, today] = [quiet(place ?? ''), quiet(cost && `${cost} today`)];
  const wordings = [
    join([name, branch, summary(state, false), today], gap(2)),
    named(join([summary(state, false), today], gap(2))),
    named(join([summary(state, true, false), quiet(cost)], gap(2))),
    named(join([summary(state, true), quiet(cost)], gap(2))),
  ];
  const left = wordings.find((line) => lineWidth(line) <= room);
  const pick = (x: number): void => {
    const index = shownTabs.findLastIndex((_, each) => x >= width - lineWidth(shownTabs.slice(each).flat()));
    const view = shownTabsOf(state)[index]?.name;
    if (view) dispatch((ui) => showView(ui, view));
  };
  return (
    <Lines
      width={width}
      lines={[spread([gap(1), ...(left ?? summary(state, true))], right, width)]}
      onMouse={({ action, x }) => action === 'click' && pick(x)}
    />
  );
}
