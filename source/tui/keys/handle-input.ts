import { setFilter } from '../actions/navigation.ts';
import { chooseMenuItem, typeInForm } from '../dialogs/actions.ts';
import { FILTER, FORM, focusOf } from '../state/focus.ts';
import type { Ui } from '../state/ui.ts';
import { latinKey } from '../terminal/layouts.ts';
import type { Input, KeyPress, Paste } from '../terminal/parse-input.ts';
import { editField } from '../text/field.ts';
import { bindingFor } from './lookup.ts';

const PATIENCE_MILLISECONDS = 500;

/** What no binding takes goes to the field that has the focus. Outside a field, a paste is never taken for keys. */
async function type(ui: Ui, typed: KeyPress | Paste): Promise<void> {
  const { dialog, filter } = ui.state;
  const focus = focusOf(ui.state);
  if (focus === FORM) typeInForm(ui, typed);
  else if (focus === FILTER) setFilter(ui, editField(filter, typed, false));
  else if (focus.type) await focus.type(ui, typed);
  else if (dialog?.kind === 'menu' && typed.type === 'key') {
    await chooseMenuItem(
      ui,
      dialog.items.findIndex(({ key }) => key === latinKey(typed.name)),
    );
  }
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
  await (binding ? binding.run(ui, name) : type(ui, key));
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
      if (input.type === 'mouse') return ui.host.point(input);
      return input.type === 'key' ? press(ui, input) : type(ui, input);
    });
  }
}
