import { archive } from '../actions/tasks.ts';
import { bind } from '../keys/binding.ts';
import { selectedTask } from '../state/focus.ts';
import type { KeyGroup, State } from '../state/state.ts';
import { EPICS, MEMBERS, PLAN } from '../views/epics/state.ts';
import { INBOX } from '../views/inbox/answering.ts';
import { settling } from '../views/inbox/guard.ts';
import { approvePlan, discardPlan, openWaves, revisePlan } from './deciding.ts';
import { askForGoal, needsPlanner, restartPlanner } from './starting.ts';
import { selectedPlan } from './state.ts';

const ON_PLAN = ['task', EPICS, PLAN] as const;

const isProposal = (state: State): boolean => Boolean(selectedPlan(state)?.submittedAt) && state.marked.size === 0;
const isProposedTask = (state: State): boolean => isProposal(state) && Boolean(selectedTask(state)?.isDraft);
const hasDrafts = (state: State): boolean => Boolean(selectedPlan(state)?.plan?.epicId);
const isEmptyBoard = (state: State): boolean => state.board.open.size === 0;

function isUnstarted(state: State): boolean {
  const task = selectedPlan(state);
  return task !== undefined && needsPlanner(task, state);
}

// biome-ignore format: a table reads best with one row to a line
export const PLAN_KEYS: KeyGroup = { title: 'Planning', isForAgents: true, bindings: [
  bind('P', [...ON_PLAN], 'Have an agent plan a goal. In Agents, P pauses', askForGoal, { brief: ['P', 'Have an agent plan a goal'], opensField: true, when: ({ view }) => view !== 'agents', hint: [0.8, 'P', 'plan', isEmptyBoard] }),
  bind('enter', [INBOX], 'Open a plan’s waves, to read, edit and drop tasks', openWaves, { when: isProposal, hint: [0.9, '⏎', 'open'] }),
  bind('y', [...ON_PLAN], 'Approve the plan and its commands', settling(approvePlan), { when: isProposal, hint: [1, 'y', 'approve plan'] }),
  bind('b', [...ON_PLAN], 'Have the plan revised', settling(revisePlan), { opensField: true, when: isProposal, hint: [1, 'b', 'revise'] }),
  bind('x', [MEMBERS], 'Drop a task from the plan', archive, { when: isProposedTask, hint: [2.5, 'x', 'drop'] }),
  bind('D', [...ON_PLAN], 'Discard the plan', discardPlan, { when: hasDrafts, hint: [8, 'D', 'discard'] }),
  bind('R', ['task'], 'Start a planner on a planning task that has none', restartPlanner, { when: isUnstarted, hint: [1, 'R', 'plan'] }),
] };
