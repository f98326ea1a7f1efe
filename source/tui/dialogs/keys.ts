import { clamp } from '../../text/numbers.ts';
import { clearFilter } from '../actions/navigation.ts';
import { bind } from '../keys/binding.ts';
import { FILTER, FORM, HELP, MENU, STRAY } from '../state/focus.ts';
import { dialogArea } from '../state/layout.ts';
import { describeError, type KeyGroup, type State, type Ui } from '../state/state.ts';
import { latinKey } from '../terminal/layouts.ts';
import { type KeyPress, type Mouse, type Paste, wheelTurn } from '../terminal/parse-input.ts';
import { editField, insert, moveByLine } from '../text/field.ts';
import { openMenu, updateForm } from './actions.ts';
import { helpPage } from './help-page.ts';
import { changedInputs, type Form, type FormInput, valuesOf, withInput } from './state.ts';

function focusedInput({ dialog }: State): FormInput | undefined {
  return dialog?.kind === 'form' ? dialog.inputs[dialog.focus] : undefined;
}

function closeForm(ui: Ui, form: Form): void {
  const forget = (): void => void ui.drafts.delete(form.title);
  const resume = (): void => ui.update({ dialog: form });
  const changed = changedInputs(form).map(({ label }) => label);
  if (changed.length === 0 || form.verb === 'start') forget();
  else if (!form.isEdit) ui.say('What you typed is kept for when you open it again.', 'muted');
  else {
    const items = [
      { key: 'n', label: 'Keep editing', run: resume },
      { key: 'y', label: 'Discard them', run: forget },
    ];
    openMenu(ui, { title: 'Discard your changes?', text: `Not saved: ${changed.join(', ')}.`, items, cancel: resume });
  }
}

function closeDialog(ui: Ui): void {
  const { dialog } = ui.state;
  ui.update({ dialog: undefined });
  if (dialog?.kind === 'form') closeForm(ui, dialog);
  if (dialog?.kind === 'menu') dialog.cancel?.();
}

function replaceInput(ui: Ui, input: FormInput): void {
  const { dialog } = ui.state;
  if (dialog?.kind === 'form') updateForm(ui, { inputs: withInput(dialog, input), error: undefined });
}

function stepForm(ui: Ui, key: string): void {
  const [{ dialog }, input] = [ui.state, focusedInput(ui.state)];
  if (dialog?.kind !== 'form' || !input) return;
  const direction = key === 'tab' || key === 'down' ? 1 : -1;
  const field = input.kind === 'choice' || key.endsWith('tab') ? undefined : moveByLine(input.field, direction);
  if (field && input.kind !== 'choice') replaceInput(ui, { ...input, field });
  else {
    const shown = dialog.inputs.flatMap(({ isHidden }, index) => (isHidden ? [] : index));
    updateForm(ui, { focus: shown.at((shown.indexOf(dialog.focus) + direction) % shown.length) ?? 0 });
  }
}

const hasHiddenInputs = ({ dialog }: State): boolean =>
  dialog?.kind === 'form' && dialog.inputs.some(({ isHidden }) => isHidden);

function showAllInputs(ui: Ui): void {
  const { dialog } = ui.state;
  if (dialog?.kind === 'form')
    updateForm(ui, { inputs: dialog.inputs.map((input) => ({ ...input, isHidden: false })) });
}

function stepChoice(ui: Ui, key: string): void {
  const input = focusedInput(ui.state);
  if (input?.kind !== 'choice') return;
  const count = input.options.length;
  replaceInput(ui, { ...input, index: (input.index + (key === 'left' ? count - 1 : 1)) % count });
}

/** In a choice, a letter goes to the next option that starts with it. */
export function typeInForm(ui: Ui, typed: KeyPress | Paste): void {
  const input = focusedInput(ui.state);
  if (input?.kind === 'choice') {
    const letters = typed.type === 'key' && typed.text ? [typed.text, latinKey(typed.text)] : [];
    const matches = input.options.flatMap(({ label }, index) =>
      letters.some((letter) => label.toLowerCase().startsWith(letter.toLowerCase())) ? [index] : [],
    );
    replaceInput(ui, { ...input, index: matches.find((index) => index > input.index) ?? matches[0] ?? input.index });
  } else if (input) {
    replaceInput(ui, { ...input, field: editField(input.field, typed, input.kind !== 'line') });
  }
}

function enterBreaksLine(state: State): boolean {
  const input = focusedInput(state);
  if (input?.kind !== 'list') return input?.kind === 'text';
  const { text, caret } = input.field;
  return caret < text.length || !/(^|\n)$/.test(text);
}

function breakLine(ui: Ui): void {
  const input = focusedInput(ui.state);
  if (input && input.kind !== 'choice') replaceInput(ui, { ...input, field: insert(input.field, '\n') });
}

async function submitForm(ui: Ui): Promise<void> {
  const { drafts, turn } = ui;
  const form = ui.state.dialog;
  if (form?.kind !== 'form') return;
  const changed = changedInputs(form).map(({ name }) => name);
  // Saving may have to wait. Meanwhile the text still counts as unsent, and the same form opens empty.
  const saving = Symbol(form.title);
  drafts.set(saving, form).delete(form.title);
  ui.update({ dialog: undefined });
  try {
    if (changed.length > 0 || !form.isEdit) await form.submit(valuesOf(form.inputs), changed);
    drafts.delete(saving);
  } catch (error) {
    if (!drafts.has(form.title)) drafts.set(form.title, form).delete(saving);
    if (ui.turn === turn) ui.update({ dialog: { ...form, error: describeError(error) } });
    else ui.say(`Not saved: ${form.title}. ${describeError(error)} What you typed is kept.`, 'danger');
  }
}

function stepMenu(ui: Ui, key: string): void {
  const menu = ui.state.dialog;
  if (menu?.kind !== 'menu') return;
  const distance = key.startsWith('page') ? dialogArea(ui.state).height - 5 : 1;
  const index = clamp(
    menu.index + (key === 'j' || key.endsWith('down') ? distance : -distance),
    0,
    menu.items.length - 1,
  );
  ui.update({ dialog: { ...menu, index } });
}

/** A refusal leaves the menu open. */
export async function chooseMenuItem(ui: Ui, index?: number): Promise<void> {
  const menu = ui.state.dialog;
  const item = menu?.kind === 'menu' ? menu.items[index ?? menu.index] : undefined;
  if (!item) return;
  const { turn } = ui;
  ui.update({ dialog: undefined });
  try {
    await item.run?.();
  } catch (error) {
    if (ui.turn === turn) ui.update({ dialog: menu });
    throw error;
  }
}

const hasMoreKeys = ({ dialog }: State): boolean => dialog?.kind === 'help' && dialog.now !== undefined;

function showAllKeys(ui: Ui): void {
  const { dialog } = ui.state;
  if (dialog?.kind === 'help') ui.update({ dialog: { ...dialog, now: undefined, top: 0 } });
}

function scrollHelp(ui: Ui, key: string): void {
  const help = ui.state.dialog;
  if (help?.kind !== 'help') return;
  const { lines, area } = helpPage(ui.state, help);
  const distance = (key.startsWith('page') ? area.height - 3 : 1) * (key === 'j' || key.endsWith('down') ? 1 : -1);
  ui.update({ dialog: { ...help, top: clamp(help.top + distance, 0, lines.length - area.height + 2) } });
}

export function pointAtForm(ui: Ui, mouse: Mouse, index: number | undefined): void {
  if (!wheelTurn(mouse) && index !== undefined) updateForm(ui, { focus: index });
}

export function pointAtMenu(ui: Ui, mouse: Mouse, index: number): void {
  if (wheelTurn(mouse)) stepMenu(ui, mouse.action);
  else ui.run(() => chooseMenuItem(ui, index));
}

export function pointAtHelp(ui: Ui, mouse: Mouse): void {
  if (wheelTurn(mouse)) scrollHelp(ui, mouse.action);
}

const isOnChoice = (state: State): boolean => focusedInput(state)?.kind === 'choice';
const verbOf = ({ dialog }: State): string | undefined => (dialog?.kind === 'form' ? dialog.verb : undefined);
const isHelpLong = (state: State): boolean => {
  const page = state.dialog?.kind === 'help' && helpPage(state, state.dialog);
  return page && page.lines.length > page.area.height - 2;
};
const hasFields = ({ dialog }: State): boolean => dialog?.kind === 'form' && dialog.inputs.length > 1;

// biome-ignore format: a table reads best with one row to a line
export const DIALOG_KEYS: KeyGroup = { title: 'Forms and dialogs', bindings: [
  bind('enter', [FORM], 'In conditions, a description or a plan: a new line', breakLine, { when: enterBreaksLine, hint: [2, '⏎', 'new line'] }),
  bind('enter', [FORM], 'In the form of a team: start it', submitForm, { when: (state) => verbOf(state) === 'start', hint: [1, '⏎', 'start'] }),
  bind('enter', [FORM], 'In a comment or a reason: send it', submitForm, { when: (state) => verbOf(state) === 'send', hint: [1, '⏎', 'send'] }),
  bind('enter', [FORM], 'Anywhere else, or on an empty condition: save', submitForm, { hint: [1, '⏎', 'save', (state) => !enterBreaksLine(state)] }),
  bind('ctrl+s', [FORM], 'Save from any field', submitForm, { hint: [1, '^S', 'save', enterBreaksLine] }),
  bind('tab shift+tab up down', [FORM], 'Go to another field', stepForm, { shown: 'Tab ↑ ↓', hint: [3, 'tab', 'next field', hasFields] }),
  bind('ctrl+o', [FORM], 'Show the rest of a short form', showAllInputs, { when: hasHiddenInputs, hint: [2.5, '^O', 'more'] }),
  bind('left right space', [FORM], 'Change a choice, as its first letter does', stepChoice, { when: isOnChoice, hint: [2, '←→', 'change'] }),
  bind('j k down up pageup pagedown', [MENU], 'Select in a menu', stepMenu, { shown: 'j k ↓ ↑', hint: [2, '↑↓', 'select'] }),
  bind('enter', [MENU], 'Choose from a menu', (ui) => chooseMenuItem(ui), { hint: [1, '⏎', 'choose'] }),
  bind('j k down up pageup pagedown', [HELP], 'Scroll the list of keys', scrollHelp, { shown: 'j k ↓ ↑', hint: [1, 'j/k', 'scroll', isHelpLong] }),
  bind('escape', [FORM], 'Close a form. New text is kept, and an edit asks first', closeDialog, { hint: [0, 'esc', 'cancel'] }),
  bind('?', [HELP], 'In the list of keys: all of them', showAllKeys, { when: hasMoreKeys, hint: [0.5, '?', 'all keys'] }),
  bind('escape q ?', [MENU, HELP], 'Close a menu or the list of keys', closeDialog, { hint: [0, 'esc', 'close'] }),
  bind('escape', [STRAY], 'After a key that failed to open a field: use the keys again', (ui) => ui.update({ stray: undefined }), { hint: [0, 'esc', 'back to the keys'] }),
  bind('enter down', [FILTER], 'Keep the filter, and go to the cards', (ui) => ui.update({ isFiltering: false }), { hint: [1, '⏎', 'keep'] }),
  bind('escape', [FILTER], 'Clear the filter', clearFilter, { hint: [0, 'esc', 'clear'] }),
] };
