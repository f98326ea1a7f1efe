import { BoardError } from '../../model/errors.ts';
import type { Session } from '../../operations/session.ts';
import type { Ui } from '../state/ui.ts';
import { inBackground } from './background.ts';

/** An agent's write takes a few milliseconds. Waiting that out keeps fast keys acting on each other's results. */
const PATIENCE_MILLISECONDS = 200;

export function sessionOf(ui: Ui): Session {
  if (!ui.session) throw new BoardError('folder_unbound', 'No board is open.', 'Press p to choose one.');
  return ui.session;
}

/** Runs writes in the order they were asked for. One that is held up by another writer becomes a job. */
export async function writeInOrder<Result>(ui: Ui, write: (session: Session) => Promise<Result>): Promise<Result> {
  const session = sessionOf(ui);
  const earlier = ui.pendingWrite;
  let busySince: number | undefined;
  let giveWay = (): void => {};
  const heldUp = new Promise<boolean>((resolve) => {
    giveWay = () => resolve(true);
  });
  const onBusy = (): void => {
    busySince ??= performance.now();
    if (performance.now() - busySince > PATIENCE_MILLISECONDS) giveWay();
  };
  const writing = Promise.resolve(earlier).then(() => write({ ...session, onBusy }));
  const ended = Promise.allSettled([writing]).then(() => {
    if (ui.pendingWrite === ended) ui.pendingWrite = undefined;
    return false;
  });
  ui.pendingWrite = ended;
  const isHeldUp = earlier !== undefined || (await Promise.race([ended, heldUp]));
  return isHeldUp ? inBackground(ui, 'Waiting for another writer', writing) : writing;
}
