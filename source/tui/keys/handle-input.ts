// Hands each key, paste and click to its binding, or to the field that has the focus.
import { setFilter } from '../actions/navigation.ts';
import { chooseMenuItem, typeInForm } from '../dialogs/keys.ts';
import { FILTER, FORM, focusOf } from '../state/focus.ts';
import { type Binding, describeError, type State, type Ui } from '../state/state.ts';
import { latinKey } from '../terminal/layouts.ts';
import { type Input, type KeyPress, type Paste, wheelTurn } from '../terminal/parse-input.ts';
import { editField, fieldOf } from '../text/field.ts';
import { bindingFor, opensFieldSomewhere } from './key-table.ts';

/** A person who presses a key for a field types on without looking. If no field opens, the words must not run as keys. */
function catchTyping(ui: Ui, key: string, binding?: Binding): void {
  const refusal = ui.state.notice ?? { text: `${key} opens nothing here.`, tone: 'attention' };
  ui.update({ notice: undefined, stray: { refusal, key, binding, field: fieldOf() } });
}

/** For a key that nothing has taken. */
function refuseKey(ui: Ui, key: string): void {
  if (opensFieldSomewhere(key)) catchTyping(ui, key);
}

/** Instead of a field, the key may bring up a menu or do its work at once. */
const hasWorked = (before: State, after: State): boolean =>
  focusOf(after).isField || after.dialog !== before.dialog || after.notice?.tone === 'good';

/** A binding need not mark its refusals: any run that ends without its field is one. */
async function runBinding(ui: Ui, binding: Binding, key: string): Promise<void> {
  if (!binding.opensField || focusOf(ui.state).isField) return binding.run(ui, key);
  const { state, turn } = ui;
  try {
    await binding.run(ui, key);
  } catch (error) {
    ui.say(describeError(error), 'danger');
  }
  if (ui.turn === turn && !hasWorked(state, ui.state)) catchTyping(ui, key, binding);
}

/** Before any text, the same key tries again, since some refusals ask for that. */
async function typeAstray(ui: Ui, typed: KeyPress | Paste, key?: string): Promise<void> {
  const { stray } = ui.state;
  if (!stray) return;
  const { binding, field } = stray;
  const released = { ...ui.state, stray: undefined };
  if (binding && !field.text && key === stray.key && bindingFor(released, key) === binding) {
    ui.update(released);
    await runBinding(ui, binding, key);
  } else ui.update({ stray: { ...stray, field: editField(field, typed, false) } });
}

const PATIENCE_MILLISECONDS = 500;

/** What no binding takes goes to the field that has the focus. Outside a field, a paste is never taken for keys. */
async function type(ui: Ui, typed: KeyPress | Paste): Promise<void> {
  const { dialog, filter, stray } = ui.state;
  const focus = focusOf(ui.state);
  const key = typed.type === 'key' ? latinKey(typed.name) : undefined;
  const item = key && dialog?.kind === 'menu' ? dialog.items.findIndex((each) => each.key === key) : -1;
  if (stray) await typeAstray(ui, typed, key);
  else if (focus === FORM) typeInForm(ui, typed);
  else if (focus === FILTER) setFilter(ui, editField(filter, typed, false));
  else if (focus.isField || !key) await focus.type?.(ui, typed);
  else if (item >= 0) await chooseMenuItem(ui, item);
  else refuseKey(ui, key);
}

/**
 * A terminal sends Alt-J as Esc and J, and over a slow link those two keys arrive together as well. They are taken
 * for two only outside a field, and only if the second changes nothing.
 */
const ESCAPE_THEN_MOVE = /^alt\+([\dhjklq?/]|up|down)$/;

async function press(ui: Ui, key: KeyPress): Promise<void> {
  const second = focusOf(ui.state).isField ? undefined : ESCAPE_THEN_MOVE.exec(key.name)?.[1];
  if (second) {
    for (const name of ['escape', second]) await press(ui, { type: 'key', name });
    return;
  }
  const name = latinKey(key.name);
  const binding = bindingFor(ui.state, name);
  await (binding ? runBinding(ui, binding, name) : type(ui, key));
}

/** Lets the keys before it finish, but quits soon even if one of them is slow. */
function interrupt(ui: Ui): void {
  ui.run(ui.host.quit);
  setTimeout(ui.host.quit, PATIENCE_MILLISECONDS).unref();
}

export function handleInput(ui: Ui, input: Input): void {
  if (input.type === 'background') ui.host.setBackground(input.color);
  else if (input.type === 'key' && input.name === 'ctrl+c') interrupt(ui);
  else if (input.type === 'key' && input.name === 'ctrl+z') ui.host.stop();
  else {
    ui.run(() => {
      ui.inputTurn = ui.turn;
      if (ui.state.notice) ui.update({ notice: undefined });
      if (input.type === 'mouse' && !wheelTurn(input)) ui.update({ stray: undefined });
      if (input.type === 'mouse') return ui.host.point(input);
      return input.type === 'key' ? press(ui, input) : type(ui, input);
    });
  }
}
