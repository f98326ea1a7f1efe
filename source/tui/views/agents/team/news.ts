// Reads today's cost, and tells the person when a team pauses or ends by itself.
import type { Board } from '../../../../model/board.ts';
import { type Pause, pausedName, type RunnerStatus } from '../../../../model/team/work.ts';
import type { Ending } from '../../../../operations/team/launch.ts';
import { loadOperations } from '../../../actions/changes.ts';
import { rememberLast } from '../../../state/remember.ts';
import type { State, Ui } from '../../../state/state.ts';
import { pauseText } from '../rows.ts';
import { startOfDay, teamState } from './state.ts';

const hasRuns = rememberLast((board: Board): boolean => [...board.tasks.values()].some(({ lastRunAt }) => lastRunAt));

export function refreshCost(ui: Ui): void {
  if (!hasRuns(ui.state.board)) return;
  void ui.run(async () => {
    const { readRunsSince } = await loadOperations();
    teamState.update(ui, { runs: readRunsSince(ui.state.board, startOfDay(Date.now())) });
  });
}

function announce(ui: Ui, text: string, tone: 'attention' | 'danger'): void {
  ui.host.notify(text);
  ui.say(text, tone);
}

function tellEnding(ui: Ui, { error, stoppedBy }: Ending): void {
  if (error) announce(ui, `The team has stopped. ${error.message} ${error.reason}`, 'danger');
  else if (stoppedBy === 'budget') announce(ui, 'The team has spent its budget, and has stopped.', 'attention');
  else if (!stoppedBy) announce(ui, 'The team’s runner was killed. Its work stays, and T starts it again.', 'danger');
}

const pausesOf = (runners: RunnerStatus[]): Pause[] => runners.flatMap(({ pauses }) => pauses);

export function followRunners(ui: Ui, before: State): void {
  const { root } = ui.state.board;
  const [was, is] = [before.team.runners, ui.state.team.runners];
  const pause = pausesOf(is).find(({ until }) => !pausesOf(was).some((each) => each.until === until));
  if (pause) announce(ui, `${pausedName(pause)} is ${pauseText(pause, Date.now())}.`, 'attention');

  const missingFrom = (runners: RunnerStatus[]) => (runner: RunnerStatus) =>
    !runners.some(({ id }) => id === runner.id);
  if (is.some(missingFrom(was))) {
    void ui.run(async () => {
      const { wasLaunched } = await loadOperations();
      teamState.update(ui, { launched: is.map(({ pid }) => pid).filter((pid) => wasLaunched(root, pid)) });
    });
  }
  for (const { pid } of was.filter(missingFrom(is))) {
    const tell = async (): Promise<void> => {
      const ending = await ui.stepAside((await loadOperations()).takeEnding(root, pid));
      if (ending) tellEnding(ui, ending);
    };
    void ui.run(tell);
  }
}
