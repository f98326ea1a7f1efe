// The form that starts a team, or one task.
import { CLIENT_NAMES } from '../../../../clients/index.ts';
import { blockedBy, readyTasks } from '../../../../model/readiness.ts';
import { isHeld, isOpen, type TaskSummary } from '../../../../model/summary.ts';
import { reviewerBeside, runArguments, type TeamChoice } from '../../../../model/team/team-choice.ts';
import { plural } from '../../../../text/numbers.ts';
import { change, loadOperations, showTeam } from '../../../actions/changes.ts';
import { showView } from '../../../actions/navigation.ts';
import { openForm } from '../../../dialogs/actions.ts';
import { choiceInput, type FormInput, type FormValues, type Option, textInput } from '../../../dialogs/state.ts';
import { inBackground, sessionOf } from '../../../jobs/background.ts';
import { selectedTask } from '../../../state/focus.ts';
import { describeError, type State, type Ui } from '../../../state/state.ts';
import { agentOn } from '../../../state/team.ts';
import { teamsOf } from './state.ts';

const LANDINGS: Option[] = [
  { value: 'review', label: 'After my review' },
  { value: 'auto', label: 'As soon as the check passes' },
];

const AHEAD: Option[] = [
  { value: 'yes', label: 'Build on unreviewed work' },
  { value: '', label: 'Wait for it to land' },
];

/** For a team, every mix of the clients follows the single ones. */
function agentOptions(installed: string[], mayMix: boolean): Option[] {
  const mixes = installed
    .reduce<string[][]>((all, name) => all.concat(all.map((mix) => [...mix, name])), [[]])
    .filter(({ length }) => length === 1 || (mayMix && length > 1))
    .sort((left, right) => left.length - right.length);
  return [
    ...mixes.map((mix) => ({ value: mix.join(' '), label: mix.join(' + ') })),
    { value: '', label: 'another command' },
  ];
}

const reviewerOptions = (installed: string[]): Option[] => [
  { value: '', label: 'none' },
  ...installed.map((name) => ({ value: name, label: name })),
  { value: 'same', label: 'same agent' },
];

const explaining =
  (choice: TeamChoice) =>
  (name: keyof TeamChoice, label: string, placeholder: string, hint: string): FormInput => ({
    ...textInput('line', name, label, choice[name], placeholder),
    hint: () => [hint],
  });

export function agentInputs(choice: TeamChoice, installed: string[], mayMix: boolean): FormInput[] {
  const explained = explaining(choice);
  return installed.length > 0
    ? [
        choiceInput('agent', 'Agent', agentOptions(installed, mayMix), choice.agent),
        explained('words', 'Arguments', 'None', 'Such as --model NAME, or the whole of another command'),
      ]
    : [explained('words', 'Command', 'It gets the prompt on stdin', `Or install one of ${CLIENT_NAMES.join(', ')}`)];
}

function inputsFor({ board }: State, choice: TeamChoice, installed: string[], isTeam: boolean): FormInput[] {
  const explained = explaining(choice);
  const orBoards = (command: string | null): string => (command ? `The board’s: ${command}` : 'None');
  return [
    ...agentInputs(choice, installed, true),
    ...(isTeam ? [explained('jobs', 'How many', '', 'Each task gets a git worktree of its own')] : []),
    explained(
      'check',
      'Check',
      orBoards(board.settings.check),
      "Must pass before work lands. A client's work is checked in a sandbox",
    ),
    explained('setup', 'Setup', orBoards(board.settings.setup), 'Prepares each new worktree'),
    {
      ...choiceInput('reviewer', 'Reviewer', reviewerOptions(installed), choice.reviewer),
      preset: (value) => reviewerBeside(value('agent'), installed),
    },
    choiceInput('land', 'Land', LANDINGS, choice.land),
    ...(isTeam ? [choiceInput('ahead', 'Work ahead', AHEAD, choice.ahead)] : []),
    explained('budget', 'Budget', 'No limit', 'Such as $5, or 500k for tokens. Past it, nothing more starts'),
  ];
}

/** One task in place of a team. `find` may add it, and so is called only once the person has said to start. */
type Single = { title: string; note: string; find: () => Promise<TaskSummary | undefined>; into?: string };

/** A refusal brings the form back, unless the person has gone on to something else. */
async function launch(ui: Ui, choice: TeamChoice, single: Single | undefined): Promise<void> {
  const task = await single?.find();
  if (single && !task) return;
  const { launchTeam, listRunners } = await loadOperations();
  const [session, { inputTurn }] = [sessionOf(ui), ui];
  try {
    if (task) await handToAgents(ui, task);
    await inBackground(ui, 'Starting', launchTeam(session, choice, task?.id, single?.into));
  } catch (error) {
    if (ui.inputTurn !== inputTurn) return ui.say(`Not started. ${describeError(error)}`, 'danger');
    return offer(ui, single, choice, describeError(error));
  }
  if (ui.state.board.root !== session.root) return;
  showTeam(ui, { runners: listRunners(session.root) });
  if (task) return ui.say(`An agent starts on task ${task.id}. Press 5 to watch.`);
  if (ui.inputTurn === inputTurn) showView(ui, 'agents');
  ui.say('The team has started.');
}

/** The last team's choice is the preset, so this is said where it can't be scrolled out of sight. */
function landingRemark({ board }: State, value: FormValues): string {
  if (value('land') !== 'auto') return '';
  return `Work lands without your review${value('check').trim() || board.settings.check ? '' : ', and with no check'}.`;
}

async function offer(ui: Ui, single: Single | undefined, typed?: Partial<TeamChoice>, error?: string): Promise<void> {
  const { installedAmong, proposeTeam } = await loadOperations();
  const { board } = ui.state;
  const installed = installedAmong(sessionOf(ui).root, CLIENT_NAMES);
  const choice = { ...proposeTeam(board, installed), ...typed };
  const inputs = inputsFor(ui.state, choice, installed, !single);
  const submit = (value: FormValues): Promise<void> => {
    const entered = Object.fromEntries(inputs.map(({ name }) => [name, value(name)]));
    const wanted = { ...choice, agent: '', ...entered };
    // Refused here, a typing error leaves the caret in its field.
    runArguments(wanted, single && 0);
    return launch(ui, wanted, single);
  };
  const { title, note } = single ?? {
    title: 'Start a team',
    note: `${plural(readyTasks(board).length, 'task')} ready`,
  };
  const remark = (value: FormValues): string => landingRemark(ui.state, value);
  openForm(ui, { title, note, remark, verb: 'start', inputs, submit, error });
}

/** The commands that fail may have been typed for a runner in a terminal, and the mending is judged by the same. */
export function offerForTarget(ui: Ui, into: string, find: Single['find']): Promise<void> {
  const records = [...ui.state.team.records.values()].filter((record) => record.into === into);
  const { check, setup } = records.findLast((record) => record.check ?? record.setup) ?? {};
  const single = { title: `Mend ${into}`, note: 'as a task of its own', find, into };
  return offer(ui, single, { ...(check && { check }), ...(setup && { setup }) });
}

export async function offerTeam(ui: Ui): Promise<void> {
  const { demo } = ui.state;
  if (!demo) return offer(ui, undefined);
  await inBackground(ui, 'Starting', demo.startTeam());
  ui.say('The scripted agents are back. On your own board, T lets you choose real ones.');
}

/** Stopping an agent makes its task a draft, so starting it takes that back. */
async function handToAgents(ui: Ui, { id, isDraft, assignee }: TaskSummary): Promise<void> {
  if (!isDraft && assignee === 'ai') return;
  await change(ui, async ({ operations, session, record }) => {
    record(...(await operations.editTasks(session, [id], { isDraft: false, assignee: 'ai' })));
    return `Task ${id} is open to agents.`;
  });
}

export function obstacleTo(task: TaskSummary, { board, team }: State): string | undefined {
  const blockers = blockedBy(task, board);
  if (!isOpen(task) || task.submittedAt) return 'is finished. Press b to send it back';
  if (task.agentStatus === 'pending') return 'waits for your answer. Press a';
  if (agentOn(team, task.id) || team.runners.some(({ onlyTaskId }) => onlyTaskId === task.id)) return 'has an agent';
  if (isHeld(task)) return `is held by ${task.claimedBy ?? 'an agent'}. Press r to release it`;
  if (task.branch && team.records.get(task.id)?.startedBy !== 'runner') return 'was started by hand, or elsewhere';
  return blockers.length > 0 ? `waits for ${blockers.join(', ')}` : undefined;
}

export async function startTask(ui: Ui): Promise<void> {
  const task = selectedTask(ui.state);
  if (!task) return;
  const obstacle = obstacleTo(task, ui.state);
  if (obstacle) return ui.say(`Task ${task.id} ${obstacle}.`, 'muted');
  const hasRoom = teamsOf(ui.state).some(({ agents, jobs, isPaused }) => !isPaused && agents.length < (jobs ?? 0));
  // A team with room takes it as soon as it may.
  if (hasRoom && (task.isDraft || task.assignee !== 'ai')) return handToAgents(ui, task);
  if (!ui.state.demo) return offer(ui, { title: `Start task ${task.id}`, note: task.title, find: async () => task });
  await handToAgents(ui, task);
  ui.say('Here the scripted agents choose. On your own board, R starts a real one on this task.', 'muted');
}
