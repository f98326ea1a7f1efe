// The runners taken together, and what their agents have cost today.

import type { Run } from '../../../../model/task.ts';
import { costOf, runsSince } from '../../../../model/team/digest.ts';
import type { RunnerStatus } from '../../../../model/team/work.ts';
import { formatTime } from '../../../../model/time.ts';
import { createSlice, type State } from '../../../state/state.ts';
import { agentsOf } from '../../../state/team.ts';

type TeamState = {
  /** Those that ended today. */
  runs: Run[];
  /** The process IDs of the runners that were started from a board. Any other has a terminal to stop it in. */
  launched: number[];
  /** What the person asked for last. A runner takes a moment to show it, and the next key must build on it. */
  asked: { at: number; jobs?: number; isPaused?: boolean };
};

export const teamState = createSlice<TeamState>({ runs: [], launched: [], asked: { at: 0 } });

/** The runners that work through the board in worktrees. */
export const teamsOf = ({ team }: State): RunnerStatus[] =>
  team.runners.filter(({ jobs, onlyTaskId }) => jobs !== null && !onlyTaskId);

export const hasRunner = ({ team }: State): boolean => team.runners.length > 0;
export const isPaused = (state: State): boolean =>
  hasRunner(state) && state.team.runners.every((each) => each.isPaused);

export const launchedRunners = (state: State): RunnerStatus[] =>
  state.team.runners.filter(({ pid }) => teamState.of(state).launched.includes(pid));

/** As in `3/4`: how many are at work, of how many may be. Empty without a runner. */
export function headcount({ team }: State): string {
  const most = team.runners.reduce((sum, { jobs }) => sum + (jobs ?? 1), 0);
  return most > 0 ? `${agentsOf(team).length}/${most}` : '';
}

export const startOfDay = (now: number): string => formatTime(new Date(new Date(now).setHours(0, 0, 0, 0)));

/** As in `$4.12`. Empty if no client has reported a cost. */
export function costToday(state: State): string {
  const cost = costOf(runsSince([teamState.of(state)], startOfDay(state.now)), agentsOf(state.team));
  return cost === null ? '' : `$${cost.toFixed(2)}`;
}
