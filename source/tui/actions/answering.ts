import type { Board } from '../../model/board.ts';
import type { Choice } from '../../model/task.ts';
import { loadedTask } from '../content/pages.ts';
import { textInput } from '../state/dialogs.ts';
import { inboxOf } from '../state/lists.ts';
import { selectedInboxItem, selectedTask, selectId } from '../state/selection.ts';
import type { AnswerDraft, State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';
import { within } from '../state/within.ts';
import type { KeyPress, Paste } from '../terminal/parse-input.ts';
import { editField, fieldOf } from '../text/field.ts';
import { change } from './changes.ts';
import { updateForm } from './dialogs.ts';
import { showView } from './navigation.ts';
import { revealChoice } from './scrolling.ts';
import { comment } from './task-forms.ts';

function choicesOf(state: State): Choice[] {
  const isShown = selectedInboxItem(state) && state.opened.length === 0;
  return (isShown && loadedTask(state)?.task.pendingRequest?.choices) || [];
}

function draftOf(state: State): AnswerDraft {
  const task = loadedTask(state)?.task;
  const blank = { requestId: task?.pendingRequestId ?? null, choiceId: undefined, note: fieldOf() };
  return (task && state.answers.get(task.id)) ?? blank;
}

function updateDraft(ui: Ui, changes: Partial<AnswerDraft>, isTyping: boolean): void {
  const item = selectedInboxItem(ui.state);
  if (item?.kind !== 'question') return;
  const answers = new Map(ui.state.answers).set(item.id, { ...draftOf(ui.state), ...changes });
  ui.update({ answers, answering: { id: item.id, isTyping } });
}

function dropDraft(ui: Ui, id: number): void {
  ui.update({ answers: new Map([...ui.state.answers].filter(([each]) => each !== id)), answering: undefined });
}

const indexOfDigit = (digit: string): number => (Number(digit) + 9) % 10;

export function isChoiceDigit(state: State, digit: string): boolean {
  return !state.answering?.isTyping && indexOfDigit(digit) < choicesOf(state).length;
}

export function goToQuestion(ui: Ui): void {
  const selected = selectedTask(ui.state);
  const id =
    selected?.agentStatus === 'pending' ? selected.id : inboxOf(ui.state).find(({ kind }) => kind === 'question')?.id;
  if (id === undefined) {
    ui.say('No question is waiting.', 'muted');
    return;
  }
  showView(ui, 'inbox');
  ui.update(selectId(ui.state, 'inbox', id));
}

export function pickChoice(ui: Ui, index: number): void {
  const choice = choicesOf(ui.state)[index];
  if (!choice) return;
  const requestId = loadedTask(ui.state)?.task.pendingRequestId ?? null;
  updateDraft(ui, { choiceId: choice.id, requestId }, ui.state.answering?.isTyping ?? false);
  revealChoice(ui, index);
}

export const pickDigit = (ui: Ui, digit: string): void => pickChoice(ui, indexOfDigit(digit));
export const startNote = (ui: Ui): void => updateDraft(ui, {}, true);
export const stopAnswering = (ui: Ui): void => ui.update({ answering: undefined });

/** Picks and doesn't send, so that one Enter too many never answers the next question unread. */
export function pickRecommended(ui: Ui): void {
  const wanted = draftOf(ui.state).choiceId ?? loadedTask(ui.state)?.task.pendingRequest?.recommendedChoiceId;
  updateDraft(ui, {}, false);
  pickChoice(
    ui,
    choicesOf(ui.state).findIndex(({ id }) => id === wanted),
  );
}

/** Above the first choice there is none, for an answer in words alone. */
export function stepChoice(ui: Ui, key: string): void {
  const choices = choicesOf(ui.state);
  const current = choices.findIndex(({ id }) => id === draftOf(ui.state).choiceId);
  const index = within(current + (key === 'down' ? 1 : -1), -1, choices.length - 1);
  if (index >= 0) pickChoice(ui, index);
  else updateDraft(ui, { choiceId: undefined }, ui.state.answering?.isTyping ?? false);
}

export function typeInNote(ui: Ui, typed: KeyPress | Paste): void {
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
  if (isOpen && !choiceId && !text) return ui.say('Pick a choice with its digit, or type an answer.', 'attention');
  await change(ui, async ({ operations, session, record }) => {
    if (isOpen)
      record(await operations.answerQuestion(session, task.id, { choiceId, text, requestId: requestId ?? undefined }));
    else if (text) record(await operations.addNote(session, task.id, text));
    return isOpen ? `Answered task ${task.id}.` : text && `Kept your note as a comment on task ${task.id}.`;
  });
  dropDraft(ui, task.id);
  ui.update({ top: 0, cursors: { ...ui.state.cursors, inbox: undefined } });
}

/** If the next board lacks the task that is being answered, typing goes on in a form, and is not taken for keys. */
export function rescueNote(ui: Ui, next: Board): void {
  const id = ui.state.answering?.id;
  if (id === undefined || next.tasks.has(id)) return;
  const field = ui.state.answers.get(id)?.note ?? fieldOf();
  dropDraft(ui, id);
  comment(ui, [{ id }]);
  const error = `Task ${id} is gone or can’t be read, so it can’t be answered. Your note is kept here.`;
  updateForm(ui, { inputs: [{ ...textInput('note', 'text', 'Comment'), field }], error });
}
