import { mergeText } from '../../merge/lines.ts';
import { clamp } from '../../text/numbers.ts';
import { dialogArea } from '../state/layout.ts';
import { describeError, type State, type Ui } from '../state/state.ts';
import { latinKey } from '../terminal/layouts.ts';
import { type KeyPress, type Mouse, type Paste, wheelTurn } from '../terminal/parse-input.ts';
import { editField, fieldOf, insert, moveByLine } from '../text/field.ts';
import { helpPage } from './help-page.ts';
import {
  changedInputs,
  choiceInput,
  type Form,
  type FormInput,
  type Menu,
  type MenuItem,
  type TextInput,
  textInput,
  valuesOf,
} from './state.ts';

export function focusedInput({ dialog }: State): FormInput | undefined {
  return dialog?.kind === 'form' ? dialog.inputs[dialog.focus] : undefined;
}

type NewForm = Pick<Form, 'title' | 'inputs' | 'submit' | 'isEdit' | 'note' | 'remark' | 'verb' | 'error'> & {
  focus?: number;
};

/** The field may have changed in the files since the text was typed, and that change is not overwritten. */
function withText(input: TextInput, text: string, initial: string): TextInput {
  const isMerged = input.kind !== 'line' && input.field.text !== initial;
  return { ...input, isHidden: false, field: fieldOf(isMerged ? mergeText(initial, input.field.text, text) : text) };
}

export function openForm(ui: Ui, form: NewForm): void {
  const draft = ui.drafts.get(form.title);
  const kept = draft ? changedInputs(draft) : [];
  const inputs = form.inputs.map((input) => {
    const earlier = kept.find(({ name }) => name === input.name);
    if (input.kind === 'choice') {
      // The options may have changed, so the choice is found again by its value.
      return earlier ? choiceInput(input.name, input.label, input.options, valuesOf(kept)(input.name)) : input;
    }
    if (draft && earlier) return withText(input, valuesOf(kept)(input.name), draft.initial(input.name));
    const restored = ui.restored.find(({ owner, field }) => owner === form.title && field === input.name);
    ui.restored = ui.restored.filter((each) => each !== restored);
    return restored ? withText(input, restored.text, restored.initial) : input;
  });
  ui.update({ dialog: { kind: 'form', focus: 0, ...form, inputs, initial: valuesOf(form.inputs) } });
  updateForm(ui, {});
}

export function openMenu(ui: Ui, menu: Omit<Menu, 'kind' | 'index'> & { index?: number }): void {
  ui.update({ dialog: { kind: 'menu', index: 0, ...menu } });
}

/** `n` and Enter leave things as they are, and `y` does what `yes` says. */
export function confirm(ui: Ui, title: string, text: string, yes: MenuItem, no = 'Keep it'): void {
  openMenu(ui, {
    title,
    text,
    items: [
      { key: 'n', label: no },
      { key: 'y', ...yes },
    ],
  });
}

type TextForm = Pick<Form, 'title' | 'remark'> & { label: string; placeholder: string; text?: string };

/** A form of one text, which Enter sends. */
export function askForText(ui: Ui, form: TextForm, send: (text: string) => Promise<void>): void {
  const inputs = [textInput('note', 'text', form.label, form.text, form.placeholder)];
  openForm(ui, { ...form, verb: 'send', inputs, submit: (value) => send(value('text').trim()) });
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

export function closeDialog(ui: Ui): void {
  const { dialog } = ui.state;
  ui.update({ dialog: undefined });
  if (dialog?.kind === 'form') closeForm(ui, dialog);
  if (dialog?.kind === 'menu') dialog.cancel?.();
}

export function updateForm(ui: Ui, changes: Partial<Form>): void {
  if (ui.state.dialog?.kind !== 'form') return;
  const dialog = { ...ui.state.dialog, ...changes };
  ui.drafts.set(dialog.title, dialog);
  ui.update({ dialog });
}

function replaceInput(ui: Ui, input: FormInput): void {
  const { dialog } = ui.state;
  if (dialog?.kind === 'form') updateForm(ui, { inputs: dialog.inputs.with(dialog.focus, input), error: undefined });
}

export function stepForm(ui: Ui, key: string): void {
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

export const hasHiddenInputs = ({ dialog }: State): boolean =>
  dialog?.kind === 'form' && dialog.inputs.some(({ isHidden }) => isHidden);

export function showAllInputs(ui: Ui): void {
  const { dialog } = ui.state;
  if (dialog?.kind === 'form')
    updateForm(ui, { inputs: dialog.inputs.map((input) => ({ ...input, isHidden: false })) });
}

export function stepChoice(ui: Ui, key: string): void {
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

export function enterBreaksLine(state: State): boolean {
  const input = focusedInput(state);
  if (input?.kind !== 'list') return input?.kind === 'text';
  const { text, caret } = input.field;
  return caret < text.length || !/(^|\n)$/.test(text);
}

export function breakLine(ui: Ui): void {
  const input = focusedInput(ui.state);
  if (input && input.kind !== 'choice') replaceInput(ui, { ...input, field: insert(input.field, '\n') });
}

export async function submitForm(ui: Ui): Promise<void> {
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

export function stepMenu(ui: Ui, key: string): void {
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

export const hasMoreKeys = ({ dialog }: State): boolean => dialog?.kind === 'help' && dialog.now !== undefined;

export function showAllKeys(ui: Ui): void {
  const { dialog } = ui.state;
  if (dialog?.kind === 'help') ui.update({ dialog: { ...dialog, now: undefined, top: 0 } });
}

export function scrollHelp(ui: Ui, key: string): void {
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
