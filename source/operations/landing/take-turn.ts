import { awaitWorkLock, type WorkLock } from '../../store/work/locks.ts';
import type { HeldWork } from '../work/held-work.ts';

const EARLY_WAIT_MS = 5000;
const QUICK_CHECK_MS = 2000;

/** A task's turn to move the target: one at a time, across all processes. */
export class Turn {
  private lock: WorkLock | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly work: HeldWork) {}

  /**
   * Before the check. Checked in its turn, work need not be checked again because another task landed meanwhile.
   * But slow checks are better run side by side, so the turn is soon given up again, and not waited for long.
   */
  async takeBriefly(): Promise<void> {
    this.lock = await awaitWorkLock(this.work.root, 'land', AbortSignal.timeout(EARLY_WAIT_MS)).catch(() => undefined);
    this.timer = setTimeout(() => this.end(), QUICK_CHECK_MS);
  }

  async take(): Promise<void> {
    clearTimeout(this.timer);
    this.lock ??= await awaitWorkLock(this.work.root, 'land', this.work.progress.signal);
  }

  end(): void {
    clearTimeout(this.timer);
    this.lock?.release();
    this.lock = undefined;
  }
}
