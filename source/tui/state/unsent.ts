import type { Unsent } from '../../operations/editing/unsent.ts';
import { changedInputs } from '../dialogs/state.ts';
import type { Ui } from './ui.ts';

/** All that was typed on this board and is in no file: in forms, open or closed, and in the views. */
export function unsentFields({ drafts, restored, state }: Ui): Unsent[] {
  const inForms = [...drafts.values()]
    .filter(({ verb }) => verb !== 'start')
    .flatMap((form) =>
      changedInputs(form).map((input) => ({
        place: form.inputs.length > 1 ? `${form.title}, ${input.label.toLowerCase()}` : form.title,
        owner: form.title,
        field: input.name,
        text: input.kind === 'choice' ? '' : input.field.text,
        initial: form.initial(input.name),
      })),
    );
  const inViews = state.views.flatMap(
    ({ name, unsent }) => unsent?.list(state).map((each) => ({ ...each, owner: name, initial: '' })) ?? [],
  );
  return [...restored, ...inForms, ...inViews].filter(({ text }) => text.trim());
}

/** For the terminal at the end, and so with the text of the boards that were open earlier. */
export function unsentTexts(ui: Ui): string[] {
  return [...ui.leftBehind, ...unsentFields(ui).map(({ place, text }) => `Not saved (${place}):\n${text.trimEnd()}`)];
}
