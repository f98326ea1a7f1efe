// The Agents view's keys, and what they do to one agent.

import { isHeld, isOpen } from '../../../model/summary.ts';
import { taskVariables } from '../../../model/team/work.ts';
import { loadOperations, refreshBoard } from '../../actions/changes.ts';
import { openSelectedTask } from '../../detail.tsx';
import { confirm } from '../../dialogs/actions.ts';
import { inBackground, sessionOf } from '../../jobs/background.ts';
import { bind } from '../../keys/binding.ts';
import { hasTask } from '../../keys/task-keys.ts';
import { isInside, selectedTask, selectedTaskId } from '../../state/focus.ts';
import { isPersonal, nextReadyId } from '../../state/lists.ts';
import type { Hint, KeyGroup, Pane, State, Ui } from '../../state/state.ts';
import { agentOn } from '../../state/team.ts';
import { AGENT_LIST, keepSelection, selectedAgentItem } from './state.ts';
import { obstacleTo, startTask } from './team/starting.ts';
import { hasRunner, isPaused, teamsOf } from './team/state.ts';
import { changeJobs, confirmStop, openTeam, togglePause } from './team/steering.ts';
import { transcriptState } from './transcript/state.ts';
import { readAndScroll, scrollTranscript, startReading, transcriptSearch } from './transcript/transcript-pane.tsx';

const taskIdOf = (state: State): number => selectedTaskId(state) ?? 0;

const worktreeOf = (state: State): string | undefined => state.team.records.get(taskIdOf(state))?.worktree;
const hasAgent = (state: State): boolean => agentOn(state.team, taskIdOf(state)) !== undefined;

/** Only a client with an interface of its own has a conversation to open. */
function canTakeOver(state: State): boolean {
  const id = taskIdOf(state);
  return Boolean(state.team.records.get(id)?.conversation || (worktreeOf(state) && agentOn(state.team, id)?.client));
}

function stopAgent(ui: Ui): void {
  const id = taskIdOf(ui.state);
  const stop = async (): Promise<void> => {
    // R is to start this one again.
    keepSelection(ui);
    const operations = await loadOperations();
    const stopped = await inBackground(ui, `Stopping task ${id}`, operations.stopAgent(sessionOf(ui), id));
    await refreshBoard(ui, [id]);
    ui.say(
      stopped.length > 0 ? `Stopped task ${id}. R starts it again.` : `The agent of task ${id} had ended already.`,
    );
  };
  const text = 'The work so far stays. The task becomes a draft, so that no other agent takes it.';
  confirm(ui, `Stop the agent of task ${id}?`, text, { label: 'Stop it', run: stop }, 'Let it go on');
}

async function openShell(ui: Ui): Promise<void> {
  const id = taskIdOf(ui.state);
  const record = ui.state.team.records.get(id);
  if (!record) return;
  const shell = process.env.SHELL || process.env.ComSpec || 'sh';
  const port = record.port ? `, whose ports start at $AGBOARD_PORT, ${record.port}` : '';
  const greeting = `This is the worktree of task ${id}${port}. \`exit\` goes back to the board.`;
  await ui.host.runProgram({
    command: [shell],
    folder: record.worktree,
    greeting,
    variables: taskVariables(id, record.port),
  });
  ui.say(`Back from the worktree of task ${id}.`);
}

async function editWorktree(ui: Ui): Promise<void> {
  const folder = worktreeOf(ui.state);
  if (folder) await ui.host.openEditor(folder, null, folder);
}

async function takeOver(ui: Ui): Promise<void> {
  const [id, folder, { root }] = [taskIdOf(ui.state), worktreeOf(ui.state), sessionOf(ui)];
  if (!folder) return;
  const command = [...(await loadOperations()).ownCommand(root), 'takeover', String(id)];
  const greeting = `Taking over task ${id}. Leave the client to go back to the board.`;
  await ui.host.runProgram({ command, folder, greeting, showsFailure: true });
}

const read = (ui: Ui): void => void ui.run(startReading);

export const AGENTS: Pane = {
  name: 'agents',
  keySets: ['navigation', 'task'],
  list: AGENT_LIST,
  isOutermost: true,
  open: read,
  turnPage: (ui, lines) => void ui.run(() => readAndScroll(ui, lines)),
};
export const TRANSCRIPT: Pane = {
  name: 'transcript',
  keySets: ['navigation', 'task'],
  list: AGENT_LIST,
  showsItem: true,
  scroll: scrollTranscript,
};

const BOTH = [AGENTS, TRANSCRIPT];

const hasRow = (state: State): boolean => selectedAgentItem(state) !== undefined;
const hasWorktree = (state: State): boolean => worktreeOf(state) !== undefined;
const hasTeam = (state: State): boolean => teamsOf(state).length > 0;
const isScrolled = (state: State): boolean => transcriptState.of(state).top !== undefined;
const isTeamWanted = (state: State): boolean =>
  !hasTeam(state) && (state.view === 'agents' || (!isInside(state) && nextReadyId(state.board) !== undefined));

/** On a person's own board this is the one word about agents, and the keys for tasks come before it. */
const teamHint = (state: State): Hint =>
  isPersonal(state) && state.view !== 'agents'
    ? [4.1, 'T', 'start agents', isTeamWanted]
    : [1.15, 'T', 'start a team', isTeamWanted];

function isStartable(state: State): boolean {
  const task = selectedTask(state);
  return task !== undefined && !obstacleTo(task, state);
}

function isStartableHere(state: State): boolean {
  const task = state.view === 'agents' ? selectedTask(state) : undefined;
  return task !== undefined && isOpen(task) && !isHeld(task) && !task.submittedAt && (task.isDraft || !hasTeam(state));
}

// biome-ignore format: a table reads best with one row to a line
export const AGENTS_KEYS: KeyGroup = { title: 'Agents', isForAgents: true, bindings: [
  bind('T', ['navigation'], 'Start or steer a team of agents', openTeam, { opensField: true, hint: teamHint }),
  bind('R', ['task'], 'Start an agent on this task alone', startTask, { isUseful: isStartable, brief: ['R', 'Start an agent on it'], opensField: true, when: hasTask, hint: [1.2, 'R', 'start', isStartableHere] }),
  bind('enter', [AGENTS], 'Go into the transcript, to scroll it', startReading, { when: hasRow, hint: [1.5, '⏎', 'read'] }),
  bind('/', BOTH, 'Search the transcript', transcriptSearch.start, { opensField: true, when: hasRow, hint: [4.1, '/', 'search'] }),
  ...transcriptSearch.keys(TRANSCRIPT, 'An earlier match, or a later one'),
  bind('G', [TRANSCRIPT], 'Follow the end again', (ui) => scrollTranscript(ui, Infinity), { when: isScrolled, hint: [0.7, 'G', 'follow'] }),
  bind('o enter', BOTH, 'Open the task', openSelectedTask, { when: hasTask, shown: 'o' }),
  bind('s', BOTH, 'Stop this agent', stopAgent, { when: hasAgent, hint: [3, 's', 'stop'] }),
  bind('t', BOTH, 'Take over, in the client’s own interface', takeOver, { when: canTakeOver, hint: [4.05, 't', 'take over'] }),
  bind('!', ['task'], 'Open a shell in the task’s worktree', openShell, { brief: ['!', 'A shell in its worktree'], opensField: true, when: hasWorktree, hint: [6, '!', 'shell', ({ view }) => view === 'agents'] }),
  bind('e', BOTH, 'Open the worktree in your editor', editWorktree, { brief: ['e', 'Edit the worktree'], when: hasWorktree, hint: [7, 'e', 'editor'] }),
  bind('+ = -', BOTH, 'One agent more, or one fewer', changeJobs, { when: hasTeam, shown: '+ -', hint: [4, '+/-', 'agents'] }),
  bind('P', BOTH, 'Pause the team, so that nothing more starts', togglePause, { when: (state) => hasRunner(state) && !isPaused(state), hint: [4.02, 'P', 'pause'] }),
  bind('P', BOTH, 'Let a paused team go on', togglePause, { when: isPaused, hint: [0.9, 'P', 'go on'] }),
  bind('X', BOTH, 'Stop the team', confirmStop, { when: hasRunner, hint: [5.5, 'X', 'stop all'] }),
] };
