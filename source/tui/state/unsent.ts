import { changedInputs } from '../dialogs/state.ts';
import type { Ui } from './ui.ts';

/** All that was typed and is in no file: in forms, open or closed, and in the views. */
export function unsentTexts({ drafts, leftBehind, state }: Ui): string[] {
  const inForms = [...drafts.values()].flatMap((form) =>
    changedInputs(form).map((input) => ({
      place: form.inputs.length > 1 ? `${form.title}, ${input.label.toLowerCase()}` : form.title,
      text: input.kind === 'choice' ? '' : input.field.text,
    })),
  );
  const inViews = state.views.flatMap((view) => view.unsent?.(state) ?? []);
  const typed = [...inForms, ...inViews].filter(({ text }) => text.trim());
  return [...leftBehind, ...typed.map(({ place, text }) => `Not saved (${place}):\n${text.trimEnd()}`)];
}
