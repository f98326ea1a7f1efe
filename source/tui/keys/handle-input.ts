import { setFilter } from '../actions/navigation.ts';
import { chooseMenuItem, typeInForm } from '../dialogs/actions.ts';
import { FILTER, FORM, focusOf } from '../state/focus.ts';
import type { Ui } from '../state/ui.ts';
import { latinKey } from '../terminal/layouts.ts';
import { type Input, type KeyPress, type Paste, wheelTurn } from '../terminal/parse-input.ts';
import { editField } from '../text/field.ts';
import { bindingFor } from './lookup.ts';
import { refuseKey, runBinding, typeAstray } from './stray-typing.ts';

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
