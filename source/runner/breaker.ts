// A broken or exhausted client fails at once at every task. Pausing it keeps it from using up the tries of all of them.

import type { Outage } from '../clients/driver.ts';
import type { Pause } from '../model/team/work.ts';
import { formatTime } from '../model/time.ts';

const FAILURES_BEFORE_PAUSING = 3;
const FIRST_PAUSE_MS = 60_000;
const LONGEST_PAUSE_MS = 15 * 60_000;

/** `count` holds the failure against its task after all. */
type Excused = { taskId: number; count: () => Promise<void> };

export class Breaker {
  private failures = 0;
  private pauses = 0;
  private excused: Excused[] = [];
  private latest: Pause | undefined;

  constructor(
    private readonly client: string | null,
    private readonly onPause: (pause: Pause) => void,
  ) {}

  get pause(): Pause | undefined {
    return this.latest && Date.parse(this.latest.until) > Date.now() ? this.latest : undefined;
  }

  /** Until a try gets somewhere, the client is given one task at a time. */
  get isSuspect(): boolean {
    return this.failures >= FAILURES_BEFORE_PAUSING;
  }

  hasExcused(taskId: number): boolean {
    return this.excused.some((each) => each.taskId === taskId);
  }

  /** For a try that failed within a minute and changed nothing. True if it must not count against the task. */
  noteQuickFailure(excused: Excused, output: string, isSetup: boolean): boolean {
    this.failures++;
    if (!this.isSuspect) return false;
    this.excused.push(excused);
    this.startPause({ cause: 'failures', output, isSetup });
    return true;
  }

  noteOutage({ cause, until }: Outage, output: string): void {
    this.startPause({ cause, output }, until && Date.parse(until) > Date.now() ? until : undefined);
  }

  /** The client works, so the tasks that it failed at were at fault themselves. */
  async noteProgress(taskId: number): Promise<void> {
    const earlier = this.excused.filter((each) => each.taskId !== taskId);
    if (this.latest?.cause === 'failures') this.latest = undefined;
    if (!this.pause) this.pauses = 0;
    this.failures = 0;
    this.excused = [];
    for (const { count } of earlier) await count();
  }

  private startPause(trouble: Omit<Pause, 'client' | 'until'>, until?: string): void {
    if (this.pause && !until) return;
    const length = Math.min(FIRST_PAUSE_MS * 2 ** this.pauses++, LONGEST_PAUSE_MS);
    this.latest = { client: this.client, ...trouble, until: until ?? formatTime(new Date(Date.now() + length)) };
    this.onPause(this.latest);
  }
}
