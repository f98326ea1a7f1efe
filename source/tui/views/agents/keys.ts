import { isHeld, isOpen } from '../../../model/summary.ts';
import { openSelectedTask } from '../../detail/actions.ts';
import { bind, type KeyGroup } from '../../keys/binding.ts';
import { hasTask } from '../../keys/task-keys.ts';
import { selectedTask } from '../../state/selection.ts';
import type { State } from '../../state/state.ts';
import type { Ui } from '../../state/ui.ts';
import type { Pane } from '../../state/view.ts';
import { canTakeOver, editWorktree, hasAgent, openShell, stopAgent, takeOver, worktreeOf } from './actions.ts';
import { AGENT_LIST, selectedAgentItem } from './state.ts';
import { startTask } from './team/starting.ts';
import { hasRunner, isPaused, teamsOf } from './team/state.ts';
import { changeJobs, confirmStop, openTeam, togglePause } from './team/steering.ts';
import {
  clearSearch,
  finishSearch,
  readAndScroll,
  scrollTranscript,
  startReading,
  startSearch,
  stepMatch,
  typeInSearch,
} from './transcript/reading.ts';
import { transcriptState } from './transcript/state.ts';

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
export const SEARCH: Pane = {
  name: 'transcript search',
  keySets: [],
  list: AGENT_LIST,
  showsItem: true,
  isField: true,
  type: typeInSearch,
};

const BOTH = [AGENTS, TRANSCRIPT];

const hasRow = (state: State): boolean => selectedAgentItem(state) !== undefined;
const hasWorktree = (state: State): boolean => worktreeOf(state) !== undefined;
const hasTeam = (state: State): boolean => teamsOf(state).length > 0;
const hasSearch = (state: State): boolean => transcriptState.of(state).search.text !== '';
const isScrolled = (state: State): boolean => transcriptState.of(state).top !== undefined;
const lacksTeamHere = (state: State): boolean => state.view === 'agents' && !hasTeam(state);

function isStartableHere(state: State): boolean {
  const task = state.view === 'agents' ? selectedTask(state) : undefined;
  return task !== undefined && isOpen(task) && !isHeld(task) && !task.submittedAt && (task.isDraft || !hasTeam(state));
}

// biome-ignore format: a table reads best with one row to a line
export const AGENTS_KEYS: KeyGroup = { title: 'Agents', bindings: [
  bind('T', ['navigation'], 'Start a team of agents, or steer the one at work', openTeam, { opensField: true, hint: [0.8, 'T', 'start a team', lacksTeamHere] }),
  bind('R', ['task'], 'Start an agent on this task alone', startTask, { opensField: true, when: hasTask, hint: [1.2, 'R', 'start', isStartableHere] }),
  bind('enter', [AGENTS], 'Go into the transcript, to scroll it', startReading, { when: hasRow, hint: [1.5, '⏎', 'read'] }),
  bind('/', BOTH, 'Search the transcript', startSearch, { opensField: true, when: hasRow, hint: [4.1, '/', 'search'] }),
  bind('enter', [SEARCH], 'Keep the search', finishSearch, { hint: [1, '⏎', 'keep'] }),
  bind('escape', [SEARCH], 'Stop searching', clearSearch, { hint: [0, 'esc', 'cancel'] }),
  bind('n N', [TRANSCRIPT], 'An earlier match, or a later one', stepMatch, { when: hasSearch, hint: [0.6, 'n/N', 'earlier/later'] }),
  bind('G', [TRANSCRIPT], 'Follow the end again', (ui) => scrollTranscript(ui, Infinity), { when: isScrolled, hint: [0.7, 'G', 'follow'] }),
  bind('o enter', BOTH, 'Open the task', openSelectedTask, { when: hasTask, shown: 'o' }),
  bind('s', BOTH, 'Stop this agent', stopAgent, { when: hasAgent, hint: [3, 's', 'stop'] }),
  bind('t', BOTH, 'Take over, in the client’s own interface', takeOver, { when: canTakeOver, hint: [4.05, 't', 'take over'] }),
  bind('!', ['task'], 'Open a shell in the task’s worktree', openShell, { when: hasWorktree, hint: [6, '!', 'shell', ({ view }) => view === 'agents'] }),
  bind('e', BOTH, 'Open the worktree in your editor', editWorktree, { when: hasWorktree, hint: [7, 'e', 'editor'] }),
  bind('+ = -', BOTH, 'One agent more, or one fewer', changeJobs, { when: hasTeam, shown: '+ -', hint: [4, '+/-', 'agents'] }),
  bind('P', BOTH, 'Pause the team, so that nothing more starts', togglePause, { when: (state) => hasRunner(state) && !isPaused(state), hint: [4.02, 'P', 'pause'] }),
  bind('P', BOTH, 'Let a paused team go on', togglePause, { when: isPaused, hint: [0.9, 'P', 'go on'] }),
  bind('X', BOTH, 'Stop the team', confirmStop, { when: hasRunner, hint: [5.5, 'X', 'stop all'] }),
] };
