import type { Board } from '../../../model/board.ts';
import { asksAboutFailure } from '../../../model/rules/tries.ts';
import { isHeld } from '../../../model/summary.ts';
import { loadSelectedTask } from '../../actions/loading.ts';
import { toggleMark } from '../../actions/navigation.ts';
import { sendBack } from '../../actions/task-forms.ts';
import { approve, release } from '../../actions/tasks.ts';
import { bind } from '../../keys/binding.ts';
import { isLive } from '../../keys/task-keys.ts';
import { loadProposal, noteShownProposal } from '../../plans/deciding.ts';
import { followPlanner, noticeMissingPlanner } from '../../plans/starting.ts';
import { DETAIL, focusOf, loadedTask, resetSelection, selectedTask, targetTasks } from '../../state/focus.ts';
import type { KeyGroup, State, Ui, View } from '../../state/state.ts';
import { agentsOf } from '../../state/team.ts';
import { openReview } from '../review/opening.ts';
import {
  ANSWER,
  goToQuestion,
  INBOX,
  isChoiceDigit,
  pickDigit,
  pickRecommended,
  putNoteBack,
  rescueNote,
  sendAnswer,
  startNote,
  stepChoice,
  stopAnswering,
  unsentNotes,
} from './answering.ts';
import { hasJustLostQuestion, noteShownItem, settling } from './guard.ts';
import { InboxView } from './inbox-view.tsx';
import { mendTarget } from './red-target.ts';
import { pickSandboxAnswer } from './sandbox.ts';
import { approveCommand, decidePermission, landSubmitted, loadFailureLog, retryFailed } from './settling.ts';
import { INBOX_LIST, inboxOf, inboxState, leaveItem, ownInboxOf, selectedInboxItem } from './state.ts';

const DIGITS = '1 2 3 4 5 6 7 8 9 0';

const isSubmitted = (state: State): boolean => targetTasks(state).some((task) => task.submittedAt);
const isFinished = (state: State): boolean => isSubmitted(state) || selectedTask(state)?.taskStatus === 'done';
const canRelease = (state: State): boolean => targetTasks(state).some(isHeld);
const isLandable = (state: State): boolean =>
  isSubmitted(state) && targetTasks(state).every((task) => !task.submittedAt || task.branch);
const isPermission = (state: State): boolean => selectedInboxItem(state)?.kind === 'permission';
const isCommand = (state: State): boolean => selectedInboxItem(state)?.kind === 'command';
const isSandbox = (state: State): boolean => selectedInboxItem(state)?.kind === 'sandbox';
const isTarget = (state: State): boolean => selectedInboxItem(state)?.kind === 'target';
const isWork = (state: State): boolean =>
  ['review', 'blocked'].includes(selectedInboxItem(state)?.kind ?? '') && Boolean(selectedTask(state)?.branch);
const isFailure = (state: State): boolean => asksAboutFailure(loadedTask(state)?.task ?? { pendingRequest: null });
const isQuestion = (state: State): boolean => selectedInboxItem(state)?.kind === 'question';
const hasRecommendation = (state: State): boolean => Boolean(state.loaded?.task.pendingRequest?.recommendedChoiceId);
const isSilent = (state: State): boolean => selectedInboxItem(state)?.kind === 'silent';
const hasQuestion = (state: State): boolean => inboxOf(state).some(({ kind }) => kind === 'question');
const isMeantAsChoice = (state: State, digit: string): boolean =>
  isChoiceDigit(state, digit) || hasJustLostQuestion(state);

function markQuestions(ui: Ui): void {
  ui.update({ marked: new Set(inboxOf(ui.state).flatMap((item) => (item.kind === 'question' ? [item.id] : []))) });
}

function canAnswer(state: State): boolean {
  if (focusOf(state) === DETAIL) return selectedTask(state)?.agentStatus === 'pending';
  return state.view === 'board' && hasQuestion(state);
}

// biome-ignore format: a table reads best with one row to a line
const INBOX_KEYS: KeyGroup = { title: 'Answering', isForAgents: true, bindings: [
  bind('a', ['navigation'], 'Answer a question: this card’s, or else the oldest', goToQuestion, { isUseful: hasQuestion, opensField: true, hint: [1, 'a', 'answer', canAnswer] }),
  bind(DIGITS, [INBOX, ANSWER], 'Pick a choice. Whatever you type next is a note', settling(pickDigit), { opensField: true, shown: '1 to 9, 0', when: isMeantAsChoice, hint: [1, '1-9', 'pick', isQuestion] }),
  bind('enter', [INBOX], 'Pick the recommended choice', settling(pickRecommended), { opensField: true, when: isQuestion, hint: [2, '⏎', 'recommended', hasRecommendation] }),
  bind('up down', [ANSWER], 'Change the choice', stepChoice, { hint: [3, '↑↓', 'choice'] }),
  bind('c', [INBOX], 'Write a note, or an answer of your own', startNote, { opensField: true, when: isQuestion, hint: [3, 'c', 'note'] }),
  bind('tab', [ANSWER], 'Start a note that begins with a digit', startNote),
  bind('enter', [ANSWER], 'Send the answer, and go on to the next', sendAnswer, { hint: [0.5, '⏎', 'send'] }),
  bind('escape', [ANSWER], 'Stop answering. The note is kept', stopAnswering, { hint: [0, 'esc', 'later'] }),
  bind('y Y', [INBOX], 'Allow what an agent asks for: once, or until the run ends', settling(decidePermission), { when: isPermission, hint: [1, 'y', 'allow'] }),
  bind('n', [INBOX], 'Deny it', settling(decidePermission), { when: isPermission, hint: [1, 'n', 'deny'] }),
  bind('N', [INBOX], 'Deny it with a reason', settling(decidePermission), { opensField: true, when: isPermission }),
  bind('y', [INBOX], 'Let a command from the board run on this machine', settling(approveCommand), { when: isCommand, hint: [1, 'y', 'approve'] }),
  bind('1 2 3 4 5', [INBOX], 'Say what the project’s commands may reach', settling(pickSandboxAnswer), { shown: '1 to 5', when: isSandbox, hint: [1, '1-5', 'pick'] }),
  bind('m', [INBOX], 'Add and start a task to mend a target that fails its check', mendTarget, { when: isTarget, hint: [1, 'm', 'mend'] }),
  bind('enter', [INBOX], 'Read the diff of work to review', (ui) => openReview(ui, selectedTask(ui.state)?.id ?? 0), { when: isWork, hint: [0.9, '⏎', 'diff'] }),
  bind('y', ['task'], 'Land submitted work. On a card, its diff opens first', settling(landSubmitted), { when: isLandable, hint: [1, 'y', 'land'] }),
  bind('y', ['task'], 'Approve a submitted task that has no branch', settling(approve), { when: isSubmitted, hint: [1, 'y', 'approve'] }),
  bind('space', [INBOX], 'Mark a failed task', toggleMark, { when: isQuestion, hint: [5, 'space', 'mark', isFailure] }),
  bind('*', [INBOX], 'Mark every question', markQuestions, { isUseful: hasQuestion }),
  bind('R', [INBOX], 'Try the marked or selected failed tasks again', settling(retryFailed), { when: (state) => isFailure(state) || state.marked.size > 0, hint: [2, 'R', 'retry'] }),
  bind('b', ['task'], 'Send a submitted or Done task back, with a reason', settling(sendBack), { isUseful: isFinished, opensField: true, when: isLive, hint: [1, 'b', 'send back', isSubmitted] }),
  bind('r', ['task'], 'Release a task that an agent holds', settling(release), { brief: ['r', 'Free it from its agent'], when: canRelease, hint: [1, 'r', 'release', isSilent] }),
] };

function announce(ui: Ui, text: string): void {
  ui.host.notify(text);
  if (ui.state.view !== 'inbox' && !ui.state.dialog) ui.say(text, 'attention');
}

function announceQuestions(ui: Ui, before: Board): void {
  const asked = ownInboxOf(ui.state).findLast(({ kind, task }) => {
    if (kind !== 'question') return false;
    const was = before.tasks.get(task.id);
    return (
      task.agentStatus === 'pending' &&
      (was?.agentStatus !== 'pending' || was.pendingRequestId !== task.pendingRequestId)
    );
  })?.task;
  if (!asked || asked.isSample) return;
  announce(ui, `${asked.claimedBy ?? 'An agent'} asks about task ${asked.id}: ${asked.question ?? asked.title}`);
}

function announcePermissions(ui: Ui, before: State): void {
  const known = agentsOf(before.team).map(({ permission }) => permission?.id);
  const agent = agentsOf(ui.state.team).find(({ permission }) => permission && !known.includes(permission.id));
  if (agent) announce(ui, `${agent.name} asks to use ${agent.permission?.tool} for task ${agent.taskId}.`);
}

function announceRedTargets(ui: Ui, before: State): void {
  const red = ui.state.team.redTargets.find(({ into }) => !before.team.redTargets.some((each) => each.into === into));
  if (red && before.team.runners.length > 0) announce(ui, `${red.into} fails its check, so no new task starts.`);
}

/** The Inbox opens on its most urgent item. A diff is opened from an item, and Esc returns to that one. */
function forgetPlace(ui: Ui): void {
  leaveItem(ui);
  if (ui.state.view !== 'inbox' && ui.state.view !== 'review') resetSelection(ui, INBOX_LIST);
}

export const inboxView: View = {
  name: 'inbox',
  tab: 'Inbox',
  Component: InboxView,
  panes: [INBOX, ANSWER],
  focus: (state) => (inboxState.of(state).answering ? ANSWER : INBOX),
  keys: INBOX_KEYS,
  detailBeside: 'never',
  async load(ui) {
    await loadProposal(ui);
    noteShownItem(ui);
    await loadSelectedTask(ui);
    loadFailureLog(ui);
    await noteShownProposal(ui);
  },
  unsent: { list: unsentNotes, putBack: putNoteBack },
  onSwitchView: forgetPlace,
  onTeamChange(ui, before) {
    announcePermissions(ui, before);
    announceRedTargets(ui, before);
    followPlanner(ui, before);
  },
  onBoardChange(ui, before) {
    const id = selectedInboxItem(before)?.id;
    rescueNote(ui);
    if (selectedInboxItem(ui.state)?.id !== id) inboxState.update(ui, { top: 0 });
    if (ui.state.board.root !== before.board.root) return;
    announceQuestions(ui, before.board);
    noticeMissingPlanner(ui, before);
    followPlanner(ui, before);
  },
};
