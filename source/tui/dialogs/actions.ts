// Opening a form or a menu.
import { mergeText } from '../../merge/lines.ts';
import type { Ui } from '../state/state.ts';
import { fieldOf } from '../text/field.ts';
import {
  changedInputs,
  choiceInput,
  type Form,
  type Menu,
  type MenuItem,
  type TextInput,
  textInput,
  valuesOf,
} from './state.ts';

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

export function updateForm(ui: Ui, changes: Partial<Form>): void {
  if (ui.state.dialog?.kind !== 'form') return;
  const dialog = { ...ui.state.dialog, ...changes };
  ui.drafts.set(dialog.title, dialog);
  ui.update({ dialog });
}
