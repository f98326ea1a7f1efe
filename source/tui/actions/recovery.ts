// Noticing that git has taken uncommitted changes from the board, and offering them back.
import { plural } from '../../text/numbers.ts';
import { openMenu } from '../dialogs/actions.ts';
import type { Ui } from '../state/state.ts';
import { change, loadOperations } from './changes.ts';

/** Lets a checkout finish, and a busy board be looked at only now and then. */
const DELAY_MILLISECONDS = 1500;
const MOST_LISTED = 6;

const waiting = new WeakSet<Ui>();

async function countLosses(ui: Ui): Promise<void> {
  const { root } = ui.state.board;
  // The check is a courtesy. Whatever stops it shows up as an outage, or in `agboard doctor`.
  const changes = await (await loadOperations()).listLostChanges(root).catch(() => []);
  const lostFiles = changes.map(({ file }) => file);
  const isNews = root === ui.state.board.root && lostFiles.join() !== ui.state.lostFiles.join();
  if (isNews) await ui.run(() => ui.update({ lostFiles }));
}

export function checkForLosses(ui: Ui): void {
  if (waiting.has(ui)) return;
  waiting.add(ui);
  setTimeout(() => {
    waiting.delete(ui);
    void countLosses(ui);
  }, DELAY_MILLISECONDS).unref();
}

export function offerRecovery(ui: Ui): void {
  const { lostFiles } = ui.state;
  const settle = (operation: 'recoverChanges' | 'forgetChanges', verb: string) => async (): Promise<void> => {
    await change(ui, async ({ operations, session }) => {
      const changes = await operations[operation](session.root);
      return `${verb} the changes to ${plural(changes.length, 'file')}.`;
    });
    ui.update({ lostFiles: [] });
  };
  const more = lostFiles.length > MOST_LISTED ? ` and ${lostFiles.length - MOST_LISTED} more` : '';
  openMenu(ui, {
    title: 'Git took away uncommitted changes',
    text: `A stash, checkout, reset or clean has changed ${lostFiles.slice(0, MOST_LISTED).join(', ')}${more}.`,
    items: [
      { key: 'r', label: 'Recover them', run: settle('recoverChanges', 'Recovered') },
      { key: 'f', label: 'Forget them', run: settle('forgetChanges', 'Forgot') },
    ],
  });
}
