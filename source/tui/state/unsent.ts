import { changedInputs } from './dialogs.ts';
import type { Ui } from './ui.ts';

/** All that was typed and is in no file: in forms, open or closed, and in notes for answers. */
export function unsentTexts({ drafts, leftBehind, state }: Ui): string[] {
  const inForms = [...drafts.values()].flatMap((form) =>
    changedInputs(form).map((input) => ({
      place: form.inputs.length > 1 ? `${form.title}, ${input.label.toLowerCase()}` : form.title,
      text: input.kind === 'choice' ? '' : input.field.text,
    })),
  );
  const inNotes = [...state.answers].map(([id, { note }]) => ({ place: `Answer to task ${id}`, text: note.text }));
  const typed = [...inForms, ...inNotes].filter(({ text }) => text.trim());
  return [...leftBehind, ...typed.map(({ place, text }) => `Not saved (${place}):\n${text.trimEnd()}`)];
}
