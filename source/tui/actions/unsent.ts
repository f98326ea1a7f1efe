// Offers back the text that was unsent when the board last ended.
import type { Unsent } from '../../operations/editing/unsent.ts';
import { abandonedUnsent, removeUnsent } from '../../operations/editing/unsent.ts';
import { openMenu } from '../dialogs/actions.ts';
import type { MenuItem } from '../dialogs/state.ts';
import type { Ui } from '../state/ui.ts';
import { change } from './changes.ts';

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
