// Changing the number of agents, pausing and stopping them, and quitting while they work.

import { LIMITS } from '../../../../model/limits.ts';
import { clamp, plural } from '../../../../text/numbers.ts';
import { loadOperations, nameTasks, showTeam } from '../../../actions/changes.ts';
import { confirm, openMenu } from '../../../dialogs/actions.ts';
import { inBackground, sessionOf } from '../../../jobs/background.ts';
import type { State, Ui } from '../../../state/state.ts';
import { agentsOf } from '../../../state/team.ts';
import { offerTeam } from './starting.ts';
import { isPaused, launchedRunners, teamState, teamsOf } from './state.ts';

const ASKED_MILLISECONDS = 3000;

function lastAsked(state: State): { jobs?: number; isPaused?: boolean } {
  const { asked } = teamState.of(state);
  return Date.now() - asked.at < ASKED_MILLISECONDS ? asked : {};
}

export async function changeJobs(ui: Ui, key: string): Promise<void> {
  const [runner] = teamsOf(ui.state);
  if (!runner) return;
  const asked = lastAsked(ui.state);
  const jobs = clamp((asked.jobs ?? runner.jobs ?? 1) + (key === '-' ? -1 : 1), 1, LIMITS.jobs);
  (await loadOperations()).steerRunners(sessionOf(ui), { kind: 'jobs', jobs }, [runner.id]);
  teamState.update(ui, { asked: { ...asked, jobs, at: Date.now() } });
  ui.say(`Up to ${plural(jobs, 'agent')} at once.${runner.agents.length > jobs ? ' Those at work go on.' : ''}`);
}

export async function togglePause(ui: Ui): Promise<void> {
  const asked = lastAsked(ui.state);
  const wanted = !(asked.isPaused ?? isPaused(ui.state));
  (await loadOperations()).steerRunners(sessionOf(ui), { kind: 'pause', isPaused: wanted });
  teamState.update(ui, { asked: { ...asked, isPaused: wanted, at: Date.now() } });
  ui.say(wanted ? 'Paused. What has started goes on, and nothing more starts.' : 'The team goes on.');
}

/** The state has no runner left afterwards, so that a T which follows at once starts a team. */
async function stopAndShow(ui: Ui, ids?: string[]): Promise<void> {
  const { listRunners, stopRunners } = await loadOperations();
  await inBackground(ui, 'Stopping the team', stopRunners(sessionOf(ui), ids));
  showTeam(ui, { runners: listRunners(ui.state.board.root) });
}

async function stopTeam(ui: Ui): Promise<void> {
  await stopAndShow(ui);
  ui.say('The team has stopped. Its work stays, and T starts it again.');
}

function atWork({ team }: State): string {
  const { length } = agentsOf(team);
  return length > 0 ? `${plural(length, 'agent')} ${length === 1 ? 'is' : 'are'} at work.` : 'It waits for work.';
}

export function confirmStop(ui: Ui): void {
  const stop = { label: 'Stop it', detail: 'the work so far stays', run: () => stopTeam(ui) };
  confirm(ui, 'Stop the team?', atWork(ui.state), stop, 'Let it go on');
}

export async function openTeam(ui: Ui): Promise<void> {
  const [runner] = teamsOf(ui.state);
  if (!runner) return offerTeam(ui);
  const items = [
    { key: 'P', label: isPaused(ui.state) ? 'Go on' : 'Pause: start nothing more', run: () => togglePause(ui) },
    { key: '+', label: 'One agent more', detail: `${runner.jobs} now`, run: () => changeJobs(ui, '+') },
    { key: '-', label: 'One fewer', run: () => changeJobs(ui, '-') },
    { key: 'X', label: 'Stop', detail: 'the work so far stays', run: () => stopTeam(ui) },
  ];
  openMenu(ui, { title: 'The team', text: atWork(ui.state), items });
}

/** Asks first if a team that was started from a board would go on unseen. */
function quitOrAskAboutTeam(ui: Ui): void {
  const ids = launchedRunners(ui.state).map(({ id }) => id);
  if (ids.length === 0) {
    ui.host.quit();
    return;
  }
  const stopAndQuit = async (): Promise<void> => {
    await stopAndShow(ui, ids);
    ui.host.quit();
  };
  const items = [
    { key: 'l', label: 'Leave it running', detail: 'it is here when you come back', run: ui.host.quit },
    { key: 's', label: 'Stop it', detail: 'the work so far stays', run: stopAndQuit },
  ];
  openMenu(ui, { title: 'Quit, and the team?', text: atWork(ui.state), items });
}

/** For the normal screen, once the board has closed. */
export function teamFarewell(state: State): string {
  return launchedRunners(state).length > 0 ? 'The team goes on. `agboard` shows it, and `agboard stop` ends it.\n' : '';
}

/** Quitting stops a landing, which leaves the work as it was. So it asks first. */
export function quit(ui: Ui): void {
  const ids = [...ui.state.team.settling.keys()].map((id) => ({ id }));
  const stop = { label: 'Stop it and quit', detail: 'no work is lost', run: () => quitOrAskAboutTeam(ui) };
  if (ids.length === 0) stop.run();
  else confirm(ui, 'Quit now?', `The board is still busy with ${nameTasks(ids)}.`, stop, 'Stay until that is done');
}
