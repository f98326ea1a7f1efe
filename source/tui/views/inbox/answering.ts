import type { Choice } from '../../../model/task.ts';
import type { Unsent } from '../../../operations/editing/unsent.ts';
import { clamp } from '../../../text/numbers.ts';
import { change } from '../../actions/changes.ts';
import { showView } from '../../actions/navigation.ts';
import { comment } from '../../actions/task-forms.ts';
import { updateForm } from '../../dialogs/actions.ts';
import { textInput } from '../../dialogs/state.ts';
import { loadedTask, resetSelection, selectedTask, selectId } from '../../state/focus.ts';
import type { Pane, State, Ui } from '../../state/state.ts';
import { type KeyPress, type Mouse, type Paste, wheelLines, wheelTurn } from '../../terminal/parse-input.ts';
import { editField, fieldOf } from '../../text/field.ts';
import { inboxPage, revealChoice, scrollItem } from './page.ts';
import { type AnswerDraft, INBOX_LIST, inboxOf, inboxState, leaveItem, selectedInboxItem } from './state.ts';

function choicesOf(state: State): Choice[] {
  const isShown = selectedInboxItem(state) && state.opened.length === 0;
  return (isShown && loadedTask(state)?.task.pendingRequest?.choices) || [];
}

function draftOf(state: State): AnswerDraft {
  const task = loadedTask(state)?.task;
  const blank = { requestId: task?.pendingRequestId ?? null, choiceId: undefined, note: fieldOf() };
  return (task && inboxState.of(state).answers.get(task.id)) ?? blank;
}

function updateDraft(ui: Ui, changes: Partial<AnswerDraft>, isTyping: boolean): void {
  const item = selectedInboxItem(ui.state);
  if (item?.kind !== 'question') return;
  const answers = new Map(inboxState.of(ui.state).answers).set(item.id, { ...draftOf(ui.state), ...changes });
  inboxState.update(ui, { answers, answering: { id: item.id, isTyping } });
}

function dropDraft(ui: Ui, id: number): void {
  const { answers, answering } = inboxState.of(ui.state);
  inboxState.update(ui, { answers: new Map([...answers].filter(([each]) => each !== id)) });
  if (answering?.id === id) stopAnswering(ui);
}

const indexOfDigit = (digit: string): number => (Number(digit) + 9) % 10;

export function isChoiceDigit(state: State, digit: string): boolean {
  return !inboxState.of(state).answering?.isTyping && indexOfDigit(digit) < choicesOf(state).length;
}

/** The answer's field opens at once, since a person may start typing without a look. */
export function goToQuestion(ui: Ui): void {
  const selected = selectedTask(ui.state);
  const asking = inboxOf(ui.state).filter((item) => item.kind === 'question');
  const id = (asking.find(({ taskId }) => taskId === selected?.id) ?? asking[0])?.task?.id;
  if (id === undefined) {
    ui.say('No question is waiting.', 'muted');
    return;
  }
  showView(ui, 'inbox');
  ui.update(selectId(ui.state, INBOX_LIST, id));
  inboxState.update(ui, { answering: { id, isTyping: false } });
}

function pickChoice(ui: Ui, index: number): void {
  const choice = choicesOf(ui.state)[index];
  if (!choice) return;
  const requestId = loadedTask(ui.state)?.task.pendingRequestId ?? null;
  updateDraft(ui, { choiceId: choice.id, requestId }, inboxState.of(ui.state).answering?.isTyping ?? false);
  revealChoice(ui, index);
}

export const pickDigit = (ui: Ui, digit: string): void => pickChoice(ui, indexOfDigit(digit));
export const startNote = (ui: Ui): void => updateDraft(ui, {}, true);
export const stopAnswering = (ui: Ui): void => inboxState.update(ui, { answering: undefined });

/** Picks and doesn't send, so that one Enter too many never answers the next question unread. */
export function pickRecommended(ui: Ui): void {
  const wanted = draftOf(ui.state).choiceId ?? loadedTask(ui.state)?.task.pendingRequest?.recommendedChoiceId;
  updateDraft(ui, {}, false);
  pickChoice(
    ui,
    choicesOf(ui.state).findIndex(({ id }) => id === wanted),
  );
}

/** Going up from the first choice picks none, for an answer in words alone. */
export function stepChoice(ui: Ui, key: string): void {
  const choices = choicesOf(ui.state);
  const current = choices.findIndex(({ id }) => id === draftOf(ui.state).choiceId);
  const index = clamp(current + (key === 'down' ? 1 : -1), -1, choices.length - 1);
  if (index >= 0) pickChoice(ui, index);
  else updateDraft(ui, { choiceId: undefined }, inboxState.of(ui.state).answering?.isTyping ?? false);
}

function typeInNote(ui: Ui, typed: KeyPress | Paste): void {
  const note = editField(draftOf(ui.state).note, typed, true);
  updateDraft(ui, { note }, note.text !== '');
}

export async function sendAnswer(ui: Ui): Promise<void> {
  const task = loadedTask(ui.state)?.task;
  if (!task) return;
  const { requestId, choiceId, note } = draftOf(ui.state);
  const text = note.text.trim() || undefined;
  const isOpen = task.agentStatus === 'pending';
  if (isOpen && requestId !== task.pendingRequestId) {
    updateDraft(ui, { requestId: task.pendingRequestId, choiceId: undefined }, false);
    return ui.say('Not sent, because the question changed. Read it, then pick again.', 'danger');
  }
  if (isOpen && !choiceId && !text && task.pendingRequest?.recommendedChoiceId) return pickRecommended(ui);
  if (isOpen && !choiceId && !text) return ui.say('Pick a choice with its digit, or type an answer.', 'attention');
  const { turn } = ui;
  await change(ui, async ({ operations, session, record }) => {
    if (isOpen)
      record(await operations.answerQuestion(session, task.id, { choiceId, text, requestId: requestId ?? undefined }));
    else if (text) record(await operations.addNote(session, task.id, text));
    return isOpen ? `Answered task ${task.id}.` : text && `Kept your note as a comment on task ${task.id}.`;
  });
  dropDraft(ui, task.id);
  if (ui.turn !== turn) return;
  leaveItem(ui);
  resetSelection(ui, INBOX_LIST);
}

/** If the task that is being answered has gone, the note moves to a form, so that its rest isn't taken for keys. */
export function rescueNote(ui: Ui): void {
  const { answers, answering } = inboxState.of(ui.state);
  if (!answering || ui.state.board.tasks.has(answering.id)) return;
  const { id } = answering;
  const field = answers.get(id)?.note ?? fieldOf();
  dropDraft(ui, id);
  comment(ui, [{ id }]);
  const error = `Task ${id} is gone or can’t be read, so it can’t be answered. Your note is kept here.`;
  updateForm(ui, { inputs: [{ ...textInput('note', 'text', 'Comment'), field }], error });
}

export function pointAtInboxItem(ui: Ui, mouse: Mouse, line = -1): void {
  if (wheelTurn(mouse)) scrollItem(ui, wheelLines(mouse));
  else
    pickChoice(
      ui,
      inboxPage(ui.state).stops.findIndex(({ from, to }) => line >= from && line < to),
    );
}

export function unsentNotes(state: State): Array<Pick<Unsent, 'place' | 'field' | 'text'>> {
  const notes = [...inboxState.of(state).answers];
  return notes.map(([id, { note }]) => ({ place: `Answer to task ${id}`, field: String(id), text: note.text }));
}

export function putNoteBack(ui: Ui, { field, text }: Unsent): void {
  const id = Number(field);
  const draft = {
    requestId: ui.state.board.tasks.get(id)?.pendingRequestId ?? null,
    choiceId: undefined,
    note: fieldOf(text),
  };
  inboxState.update(ui, { answers: new Map(inboxState.of(ui.state).answers).set(id, draft) });
}

const turnPage = (ui: Ui, lines: number): void => scrollItem(ui, Math.trunc(lines / 2));

export const INBOX: Pane = {
  name: 'inbox',
  keySets: ['navigation', 'task'],
  list: INBOX_LIST,
  turnPage,
  type: typeInNote,
};

export const ANSWER: Pane = {
  name: 'answer',
  keySets: [],
  list: INBOX_LIST,
  showsItem: true,
  isField: true,
  turnPage,
  type: typeInNote,
};
