// The one table behind the handlers, the footer, the help and docs/board.md. The first binding that applies wins.
import { isHeld } from '../../model/summary.ts';
import * as answering from '../actions/answering.ts';
import * as boards from '../actions/boards.ts';
import { undoLast } from '../actions/changes.ts';
import * as dialogs from '../actions/dialogs.ts';
import { openInEditor } from '../actions/editor.ts';
import * as epics from '../actions/epics.ts';
import * as go from '../actions/navigation.ts';
import { openTask, visibleStop } from '../actions/scrolling.ts';
import * as forms from '../actions/task-forms.ts';
import * as tasks from '../actions/tasks.ts';
import { guideStep } from '../state/guide.ts';
import { inboxOf } from '../state/lists.ts';
import { selectedBrokenCard, selectedInboxItem, selectedTask, targetTasks } from '../state/selection.ts';
import { type Focus, focusOf, type State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import { bind, type KeyGroup, keySections } from './binding.ts';

const CARDS: Focus[] = ['board', 'members', 'archive'];
const TASK: Focus[] = [...CARDS, 'detail', 'inbox', 'activity'];
const EPIC: Focus[] = ['epics', 'plan'];
const PANES: Focus[] = [...TASK, ...EPIC];
const DIGITS = '1 2 3 4 5 6 7 8 9 0';

const hasTask = (state: State): boolean => targetTasks(state).length > 0;
const isArchived = (state: State): boolean => Boolean(targetTasks(state)[0]?.archivedAt);
const isLive = (state: State): boolean => hasTask(state) && !isArchived(state);
const isCard = (state: State): boolean => hasTask(state) && state.view !== 'inbox';
const isMovable = (state: State): boolean => isLive(state) && state.view === 'board';
const isSubmitted = (state: State): boolean => targetTasks(state).some((task) => task.submittedAt);
const canRelease = (state: State): boolean => targetTasks(state).some(isHeld);
const isQuestion = (state: State): boolean => selectedInboxItem(state)?.kind === 'question';
const hasRecommendation = (state: State): boolean => Boolean(state.loaded?.task.pendingRequest?.recommendedChoiceId);
const isSilent = (state: State): boolean => selectedInboxItem(state)?.kind === 'silent';
const isBroken = (state: State): boolean => selectedBrokenCard(state) !== undefined;
const isOnCondition = (state: State): boolean => visibleStop(state)?.conditionId !== undefined;
const isOnLink = (state: State): boolean => visibleStop(state)?.taskId !== undefined;
const isOnChoice = (state: State): boolean => dialogs.focusedInput(state)?.kind === 'choice';
const hasFields = ({ dialog }: State): boolean => dialog?.kind === 'form' && dialog.inputs.length > 1;
const isInside = (state: State): boolean =>
  !['board', 'epics', 'activity'].includes(focusOf(state)) || state.marked.size > 0;

function canAnswer(state: State): boolean {
  if (focusOf(state) === 'detail') return selectedTask(state)?.agentStatus === 'pending';
  return state.view === 'board' && inboxOf(state)[0]?.kind === 'question';
}

function openHelp(ui: Ui): void {
  ui.update({ dialog: { kind: 'help', sections: keySections(inOrderOfUse(focusOf(ui.state))), top: 0 } });
}

// biome-ignore format: a table reads best with one row to a line
export const KEY_TABLE: KeyGroup[] = [
  { title: 'Answering', bindings: [
    bind('a', PANES, 'Answer this card’s question, or else the oldest one', answering.goToQuestion, { hint: [1, 'a', 'answer', canAnswer] }),
    bind(DIGITS, ['inbox', 'answer'], 'Pick a choice. Whatever you type next is a note', answering.pickDigit, { shown: '1 to 9, 0', when: answering.isChoiceDigit, hint: [1, '1-9', 'pick'] }),
    bind('enter', ['inbox'], 'Pick the recommended choice', answering.pickRecommended, { when: isQuestion, hint: [2, '⏎', 'recommended', hasRecommendation] }),
    bind('up down', ['answer'], 'Change the choice', answering.stepChoice, { hint: [3, '↑↓', 'choice'] }),
    bind('c', ['inbox'], 'Write a note, or an answer of your own', answering.startNote, { when: isQuestion, hint: [3, 'c', 'note'] }),
    bind('tab', ['answer'], 'Start a note that begins with a digit', answering.startNote),
    bind('enter', ['answer'], 'Send the answer, and go on to the next', answering.sendAnswer, { hint: [0.5, '⏎', 'send'] }),
    bind('escape', ['answer'], 'Stop answering. The note is kept', answering.stopAnswering, { hint: [0, 'esc', 'later'] }),
    bind('y', TASK, 'Approve a submitted task', tasks.approve, { when: isSubmitted, hint: [1, 'y', 'approve'] }),
    bind('b', TASK, 'Send a submitted or Done task back, with a reason', forms.sendBack, { when: isLive, hint: [1, 'b', 'send back', isSubmitted] }),
    bind('r', TASK, 'Release a task that an agent holds', tasks.release, { when: canRelease, hint: [1, 'r', 'release', isSilent] }),
  ] },
  { title: 'Tasks', bindings: [
    bind('n', TASK, 'Add a task', forms.addTask, { hint: [3, 'n', 'new', (state) => ['board', 'members'].includes(focusOf(state))] }),
    bind('i', TASK, 'Edit its fields, conditions and description', forms.editTasks, { when: isLive, hint: [5, 'i', 'edit', isCard] }),
    bind('e', PANES, 'Open its file in your editor', openInEditor, { hint: [1, 'e', 'mend in your editor', isBroken] }),
    bind('H L', TASK, 'Move it to the lane on the left or right', tasks.moveSideways, { when: isLive, hint: [4, 'H/L', 'move', isMovable] }),
    bind('J K', ['board', 'members'], 'Move it down or up in the order of work', tasks.reorder, { hint: [5, 'J/K', 'order', isLive] }),
    bind('c', TASK, 'Comment', (ui) => forms.comment(ui), { when: isLive, hint: [8, 'c', 'comment', (state) => !isQuestion(state)] }),
    bind('space', ['detail'], 'In an opened task: tick the condition, or untick it', tasks.toggleCondition, { when: isOnCondition, hint: [2, 'space', 'tick'] }),
    bind('enter', ['detail'], 'In an opened task: follow the dependency', (ui) => openTask(ui, visibleStop(ui.state)?.taskId ?? 0), { when: isOnLink, hint: [2, '⏎', 'follow'] }),
    bind('f', TASK, 'Attach a file', forms.attach, { when: isLive }),
    bind('space', CARDS, 'Mark it, so that one action applies to several', go.toggleMark, { hint: [10, 'space', 'mark', hasTask] }),
    bind('*', CARDS, 'Mark the whole list', go.markAll),
    bind('x', TASK, 'Archive it', tasks.archive, { when: isLive, hint: [9, 'x', 'archive', isCard] }),
    bind('r x', TASK, 'In the archive: restore it', tasks.restore, { when: isArchived, hint: [1, 'r', 'restore'] }),
    bind('D', TASK, 'In the archive: delete it for good', tasks.remove, { when: isArchived, hint: [4, 'D', 'delete'] }),
    bind('u', PANES, 'Undo your last change', undoLast, { hint: [4.2, 'u', 'undo'] }),
  ] },
  { title: 'Epics', bindings: [
    bind('n', EPIC, 'Add an epic', epics.addEpic, { hint: [3, 'n', 'new epic'] }),
    bind('i', EPIC, 'Edit its name, colour and plan', epics.editEpic, { when: epics.hasEpic, hint: [4, 'i', 'edit'] }),
    bind('J K', ['epics'], 'Move it down or up in the order of work', epics.reorderEpic, { when: epics.hasEpic, hint: [5, 'J/K', 'order'] }),
    bind('D', EPIC, 'Delete it, if it has no tasks', epics.removeEpic, { when: epics.hasEpic }),
  ] },
  { title: 'Getting around', bindings: [
    bind('1 2 3 4', PANES, 'Board, Inbox, Epics, Activity', go.showNumberedView),
    bind('tab shift+tab', PANES, 'The next view, or the one before', go.cycleViews, { shown: 'Tab' }),
    bind('j k down up', PANES, 'Select, or scroll', go.step, { hint: [6, 'j/k', 'next', (state) => focusOf(state) === 'inbox' && inboxOf(state).length > 1] }),
    bind('h l left right', ['board', 'members', ...EPIC], 'The lane or pane on the left or right', go.stepSideways, { hint: [6, 'h/l', 'pane', (state) => state.view === 'epics'] }),
    bind('g G home end', PANES, 'Jump to the top or the bottom', go.jump),
    bind('pageup pagedown', [...PANES, 'answer'], 'Jump a page', go.turnPage),
    bind('enter', [...CARDS, 'inbox', 'activity', 'epics'], 'Open', (ui) => (isBroken(ui.state) ? openInEditor(ui) : go.openSelected(ui)), { hint: [2, '⏎', 'open', (state) => !isQuestion(state) && (hasTask(state) || epics.hasEpic(state))] }),
    bind('escape', PANES, 'Go back, or clear the marks or the filter', go.goBack, { hint: [3.5, 'esc', 'back', isInside] }),
    bind('/', PANES, 'Filter', go.startFilter, { hint: [4.5, '/', 'filter', (state) => ['board', 'archive'].includes(focusOf(state))] }),
    bind('A', PANES, 'The archive', (ui) => go.showView(ui, 'archive'), { hint: [11, 'A', 'archived', (state) => !isInside(state)] }),
    bind('p', PANES, 'Switch to another board', boards.openSwitcher, { hint: [12, 'p', 'boards', (state) => !isInside(state)] }),
    bind('S', PANES, 'End the first-run guide', boards.finishGuide, { when: (state) => guideStep(state.board) !== undefined }),
    bind('?', PANES, 'List the keys', openHelp, { hint: [0, '?', 'keys'] }),
    bind('ctrl+l', [...PANES, 'filter', 'answer', 'form', 'menu', 'help'], 'Redraw the screen', (ui) => ui.host.redraw()),
    bind('q', PANES, 'Quit. Ctrl-C quits from anywhere, and Ctrl-Z suspends', (ui) => ui.host.quit(), { hint: [0, 'q', 'quit'] }),
  ] },
  { title: 'Forms and dialogs', bindings: [
    bind('enter', ['form'], 'In conditions, a description or a plan: a new line', dialogs.breakLine, { when: dialogs.enterBreaksLine, hint: [2, '⏎', 'new line'] }),
    bind('enter', ['form'], 'Anywhere else, or on an empty condition: save', dialogs.submitForm, { hint: [1, '⏎', 'save', (state) => !dialogs.enterBreaksLine(state)] }),
    bind('ctrl+s', ['form'], 'Save from any field', dialogs.submitForm, { hint: [1, '^S', 'save', dialogs.enterBreaksLine] }),
    bind('tab shift+tab up down', ['form'], 'Go to another field', dialogs.stepForm, { shown: 'Tab ↑ ↓', hint: [3, 'tab', 'next field', hasFields] }),
    bind('left right space', ['form'], 'Change a choice, as its first letter does', dialogs.stepChoice, { when: isOnChoice, hint: [2, '←→', 'change'] }),
    bind('j k down up', ['menu'], 'Select in a menu', dialogs.stepMenu, { hint: [2, '↑↓', 'select'] }),
    bind('enter', ['menu'], 'Choose from a menu', (ui) => dialogs.chooseMenuItem(ui), { hint: [1, '⏎', 'choose'] }),
    bind('j k down up pageup pagedown', ['help'], 'Scroll the list of keys', dialogs.scrollHelp, { shown: 'j k ↓ ↑', hint: [1, 'j/k', 'scroll'] }),
    bind('escape', ['form'], 'Close a form. New text is kept, and an edit asks first', dialogs.closeDialog, { hint: [0, 'esc', 'cancel'] }),
    bind('escape q ?', ['menu', 'help'], 'Close a menu or the list of keys', dialogs.closeDialog, { hint: [0, 'esc', 'close'] }),
    bind('enter down', ['filter'], 'Keep the filter, and go to the cards', (ui) => ui.update({ isFiltering: false }), { hint: [1, '⏎', 'keep'] }),
    bind('escape', ['filter'], 'Clear the filter', go.clearFilter, { hint: [0, 'esc', 'clear'] }),
  ] },
];

/** The help leads with the keys of the pane that it was opened from. */
function inOrderOfUse(focus: Focus): KeyGroup[] {
  const first = focus === 'inbox' ? 'Answering' : EPIC.includes(focus) ? 'Epics' : 'Tasks';
  const order = [first, 'Getting around', ...KEY_TABLE.map(({ title }) => title)];
  return KEY_TABLE.toSorted((a, b) => order.indexOf(a.title) - order.indexOf(b.title));
}
