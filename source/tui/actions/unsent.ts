// Text that was typed and is in no file: what there is now, and offering it back after the board has ended.
import { abandonedUnsent, removeUnsent, type Unsent } from '../../operations/editing/unsent.ts';
import { openMenu } from '../dialogs/actions.ts';
import { changedInputs, type MenuItem } from '../dialogs/state.ts';
import type { Ui } from '../state/state.ts';
import { change } from './changes.ts';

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

function putBack(ui: Ui, texts: Unsent[]): void {
  for (const unsent of texts) {
    const view = ui.state.views.find(({ name }) => name === unsent.owner);
    if (view?.unsent) view.unsent.putBack(ui, unsent);
    else ui.restored.push(unsent);
  }
  const places = new Set(texts.map(({ place }) => place.replace(/,.*/, '')));
  ui.say(`Your text is there when you open it again: ${[...places].join(', ')}.`);
}

/** Closing the menu leaves the text on disk for the next time. */
export function offerUnsent(ui: Ui): void {
  const { root } = ui.state.board;
  const [left] = abandonedUnsent(root);
  if (!left || ui.state.dialog) return;
  const { name, texts } = left;
  const item = (key: string, label: string, use: () => void | Promise<void>): MenuItem => ({
    key,
    label,
    async run() {
      await use();
      ui.keepUnsent?.(false);
      removeUnsent(root, name);
      offerUnsent(ui);
    },
  });
  const saveAsTask = (): Promise<void> =>
    change(ui, async ({ operations, session, record }) => {
      const body = texts.map(({ place, text }) => `## ${place}\n\n${text}`).join('\n\n');
      const step = await operations.addTask(session, { title: 'Unsent text', body, isDraft: true });
      record(step);
      return `Kept it as task ${step.task.id}, a draft.`;
    });
  openMenu(ui, {
    title: 'Unsent text from last time',
    text: texts.map(({ place, text }) => `${place}: ${text.trim().slice(0, 400)}`).join('\n'),
    items: [
      item('y', 'Put it back where it was typed', () => putBack(ui, texts)),
      item('t', 'Keep it as a draft task', saveAsTask),
      item('D', 'Discard it', () => {}),
    ],
  });
}
