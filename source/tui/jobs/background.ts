// Slow work runs as a job: the footer names it, and keys are taken meanwhile.
import type { State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';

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
