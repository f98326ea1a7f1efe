// Slow work runs as a job: the footer names it, and keys are taken meanwhile.
import { BoardError } from '../../model/errors.ts';
import type { Session } from '../../operations/session.ts';
import type { State, Ui } from '../state/state.ts';

/** A job that nobody waits for, and that ends sooner than this, would only make the footer flicker. */
const QUIET_MILLISECONDS = 200;

const isRunning = (state: State, label: string): boolean => state.jobs.some((job) => job.label === label);

/**
 * For an action. Other actions run while it waits for `work`, so the state may be quite different afterwards.
 * `work` itself must leave the state alone.
 */
export async function inBackground<Result>(ui: Ui, label: string, work: Promise<Result>): Promise<Result> {
  const job = { label };
  ui.update({ jobs: [...ui.state.jobs, job] });
  try {
    return await ui.stepAside(work);
  } finally {
    ui.update({ jobs: ui.state.jobs.filter((each) => each !== job) });
  }
}

/** Starts a job that nothing waits for, unless one with this label is running. `finish` is an action. */
export function startJob<Result>(
  ui: Ui,
  label: string,
  work: () => Promise<Result>,
  finish?: (result: Result) => void | Promise<void>,
): void {
  if (isRunning(ui.state, label)) return;
  ui.update({ jobs: [...ui.state.jobs, { label, isHidden: true }] });
  const reveal = (): void => ui.update({ jobs: ui.state.jobs.map((job) => (job.label === label ? { label } : job)) });
  const timer = setTimeout(() => ui.run(reveal), QUIET_MILLISECONDS).unref();
  const running = work();
  const end = (): Promise<void> => {
    clearTimeout(timer);
    return ui.run(async () => {
      ui.update({ jobs: ui.state.jobs.filter((job) => job.label !== label) });
      const result = await running;
      await finish?.(result);
    });
  };
  running.then(end, end);
}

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
