// Slow work runs as a job: the footer names it, and keys are taken meanwhile.
import type { State } from '../state/state.ts';
import type { Ui } from '../state/ui.ts';

export const isRunning = (state: State, label: string): boolean => state.jobs.some((job) => job.label === label);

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
  const job = { label };
  ui.update({ jobs: [...ui.state.jobs, job] });
  const running = work();
  const end = (): Promise<void> =>
    ui.run(async () => {
      ui.update({ jobs: ui.state.jobs.filter((each) => each !== job) });
      const result = await running;
      await finish?.(result);
    });
  running.then(end, end);
}
