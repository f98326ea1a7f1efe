// The form that asks for a goal, and what follows while the planner works.
import { CLIENT_NAMES } from '../../clients/index.ts';
import type { TaskSummary } from '../../model/summary.ts';
import type { AgentChoice } from '../../model/team/team-choice.ts';
import { loadOperations, refreshBoard, showTeam } from '../actions/changes.ts';
import { showView } from '../actions/navigation.ts';
import { openForm } from '../dialogs/actions.ts';
import { type FormValues, textInput } from '../dialogs/state.ts';
import { inBackground, sessionOf } from '../jobs/background.ts';
import { focusOf } from '../state/focus.ts';
import { type Demo, describeError, type State, type Ui } from '../state/state.ts';
import { agentInputs, offerTeam } from '../views/agents/team/starting.ts';
import { teamsOf } from '../views/agents/team/state.ts';
import { distrustNextKey } from '../views/inbox/guard.ts';
import { inboxOf } from '../views/inbox/state.ts';
import { showInInbox } from './deciding.ts';
import { hasPlan, planState, selectedPlan } from './state.ts';

export const needsPlanner = (task: TaskSummary, state: State): boolean =>
  task.agentStatus === 'idle' &&
  !task.submittedAt &&
  teamsOf(state).length === 0 &&
  !state.team.runners.some(({ onlyTaskId }) => onlyTaskId === task.id);

type Typed = AgentChoice & { goal: string };

/** Goes to the Agents view, unless the person has pressed a key since `inputTurn`. */
async function watchPlanner(ui: Ui, awaited: number, inputTurn: number): Promise<void> {
  const { listRunners } = await loadOperations();
  planState.update(ui, { awaited });
  if (ui.inputTurn === inputTurn) showView(ui, 'agents');
  showTeam(ui, { runners: listRunners(ui.state.board.root) });
  ui.say('An agent reads the code and plans. Nothing starts before you approve.');
  await refreshBoard(ui);
  // A quick planner may be waiting already.
  followPlanner(ui);
}

/** Without `task`, it asks for a new goal. A refusal brings the form back, unless the person has gone on to something else. */
async function offerPlanner(ui: Ui, task: TaskSummary | undefined, typed?: Typed, error?: string): Promise<void> {
  const { installedAmong, launchPlanner, proposeTeam } = await loadOperations();
  const session = sessionOf(ui);
  const installed = installedAmong(session.root, CLIENT_NAMES);
  const last = proposeTeam(ui.state.board, installed);
  const inputs = [
    ...(task ? [] : [textInput('note', 'goal', 'Goal', typed?.goal, 'What do you want? A sentence is enough')]),
    ...agentInputs({ ...last, agent: last.agent.split(' ')[0] ?? '', ...typed }, installed, false),
  ];
  const submit = async (value: FormValues): Promise<void> => {
    const [{ inputTurn }, goal, choice] = [ui, value('goal'), { agent: value('agent'), words: value('words') }];
    let awaited: number;
    try {
      awaited = await inBackground(ui, 'Starting', launchPlanner(session, task ?? goal, choice));
    } catch (refusal) {
      if (ui.inputTurn !== inputTurn) throw refusal;
      return offerPlanner(ui, task, { ...choice, goal }, describeError(refusal));
    }
    if (ui.state.board.root !== session.root) return;
    await watchPlanner(ui, awaited, inputTurn);
  };
  const title = task ? `Plan task ${task.id}` : 'Plan from a goal';
  openForm(ui, {
    title,
    verb: task ? 'start' : 'send',
    inputs,
    submit,
    error,
    remark: () =>
      installed.length > 0 ? '' : `Install one of ${CLIENT_NAMES.join(', ')}, or type any agent’s command.`,
    focus: error && typed?.goal.trim() ? inputs.length - 1 : 0,
  });
}

/** The demo's team plans, so its form asks for no agent. */
function offerScriptedPlanner(ui: Ui, { goal, startTeam }: Demo): void {
  const submit = async (value: FormValues): Promise<void> => {
    const { inputTurn } = ui;
    const { task } = await (await loadOperations()).addPlanningTask(sessionOf(ui), { goal: value('goal') }, null);
    await inBackground(ui, 'Starting', startTeam());
    await watchPlanner(ui, task.id, inputTurn);
  };
  openForm(ui, { title: 'Plan from a goal', verb: 'send', inputs: [textInput('note', 'goal', 'Goal', goal)], submit });
}

export function askForGoal(ui: Ui): Promise<void> | void {
  const { demo, board } = ui.state;
  if (!demo) return offerPlanner(ui, undefined);
  if (!hasPlan(board)) return offerScriptedPlanner(ui, demo);
  return ui.say('The script has one plan. On your own board, P has a real agent plan any goal.', 'muted');
}

export const restartPlanner = (ui: Ui): Promise<void> =>
  ui.state.demo ? offerTeam(ui) : offerPlanner(ui, selectedPlan(ui.state));

const waitingSince = (task: TaskSummary | undefined): string | null =>
  task?.pendingRequestId ?? task?.submittedAt ?? null;

/** An answer or a send-back would otherwise wait unseen for a runner that nobody starts. */
export function noticeMissingPlanner(ui: Ui, before: State): void {
  for (const task of ui.state.board.open.values()) {
    if (task.plan && !task.isDraft && waitingSince(before.board.open.get(task.id)) && needsPlanner(task, ui.state))
      ui.say(`No planner is running for task ${task.id}. Press R on its card to start one.`, 'attention');
  }
}

const isWaiting = (state: State, id: number): boolean => inboxOf(state).some((item) => item.id === id);

/** Whoever watches the planner is taken to its question or its plan. */
export function followPlanner(ui: Ui, before?: State): void {
  const { awaited } = planState.of(ui.state);
  if (awaited === undefined || !isWaiting(ui.state, awaited) || (before && isWaiting(before, awaited))) return;
  const { view, dialog, board } = ui.state;
  if (view === 'agents' && !dialog && !focusOf(ui.state).isField) {
    showInInbox(ui, awaited);
    distrustNextKey(ui);
  }
  if (ui.state.view === 'inbox') ui.update({ notice: undefined });
  if (!board.open.get(awaited)?.submittedAt) return;
  ui.host.notify(`The plan of task ${awaited} is ready.`);
  if (ui.state.view !== 'inbox') ui.say(`The plan of task ${awaited} is ready. Press 2 to read it.`, 'attention');
}
