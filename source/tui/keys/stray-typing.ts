// A person who presses a key for a field types on without looking. If no field opens, the words must not run as keys.
import { focusOf } from '../state/focus.ts';
import type { State } from '../state/state.ts';
import { describeError, type Ui } from '../state/ui.ts';
import type { KeyPress, Paste } from '../terminal/parse-input.ts';
import { editField, fieldOf } from '../text/field.ts';
import type { Binding } from './binding.ts';
import { bindingFor, opensFieldSomewhere } from './lookup.ts';

function catchTyping(ui: Ui, key: string, binding?: Binding): void {
  const refusal = ui.state.notice ?? { text: `${key} opens nothing here.`, tone: 'attention' };
  ui.update({ notice: undefined, stray: { refusal, key, binding, field: fieldOf() } });
}

/** For a key that nothing has taken. */
export function refuseKey(ui: Ui, key: string): void {
  if (opensFieldSomewhere(key)) catchTyping(ui, key);
}

/** Instead of a field, the key may bring up a menu or do its work at once. */
function hasWorked({ opensField }: Binding, before: State, after: State): boolean {
  if (focusOf(after).isField || after.dialog !== before.dialog || after.notice?.tone === 'good') return true;
  return typeof opensField === 'function' && opensField(after);
}

/** A binding need not mark its refusals: any run that ends without its field is one. */
export async function runBinding(ui: Ui, binding: Binding, key: string): Promise<void> {
  if (!binding.opensField || focusOf(ui.state).isField) return binding.run(ui, key);
  const { state, turn } = ui;
  try {
    await binding.run(ui, key);
  } catch (error) {
    ui.say(describeError(error), 'danger');
  }
  if (ui.turn === turn && !hasWorked(binding, state, ui.state)) catchTyping(ui, key, binding);
}

/** Before any text, the same key tries again, since some refusals ask for that. */
export async function typeAstray(ui: Ui, typed: KeyPress | Paste, key?: string): Promise<void> {
  const { stray } = ui.state;
  if (!stray) return;
  const { binding, field } = stray;
  const released = { ...ui.state, stray: undefined };
  if (binding && !field.text && key === stray.key && bindingFor(released, key) === binding) {
    ui.update(released);
    await runBinding(ui, binding, key);
  } else ui.update({ stray: { ...stray, field: editField(field, typed, false) } });
}
