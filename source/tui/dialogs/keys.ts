import { clearFilter } from '../actions/navigation.ts';
import { bind } from '../keys/binding.ts';
import { FILTER, FORM, HELP, MENU, STRAY } from '../state/focus.ts';
import type { KeyGroup, State } from '../state/state.ts';
import {
  breakLine,
  chooseMenuItem,
  closeDialog,
  enterBreaksLine,
  focusedInput,
  hasHiddenInputs,
  hasMoreKeys,
  scrollHelp,
  showAllInputs,
  showAllKeys,
  stepChoice,
  stepForm,
  stepMenu,
  submitForm,
} from './actions.ts';
import { helpPage } from './help-page.ts';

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
