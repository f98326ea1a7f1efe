// What the parts of one runner share.
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunnableClient } from '../clients/client.ts';
import { type BoardError, isPassing, toBoardError } from '../model/errors.ts';
import { agentText } from '../model/team/agent-choice.ts';
import type { LandMode } from '../model/team/work.ts';
import { Rewind } from '../operations/recovery/rewound-board.ts';
import type { Session } from '../operations/session.ts';
import type { WorkPlan } from '../operations/team/start.ts';
import { Breaker } from './breaker.ts';
import { Budget } from './budget.ts';
import type { Job } from './jobs/job.ts';
import type { RunOptions } from './options.ts';

const RETRY_MS = 500;
/** What holds up the work is told again at each try, so it shows for as long as it lasts. */
const SHOWN_MS = { waiting: 4000, warning: 60_000 };
const REPEAT_AFTER_MS = 10 * 60_000;

export class RunState {
  readonly jobs = new Set<Job>();
  readonly signal: AbortSignal;
  readonly budget: Budget;
  /** Requests that the person has allowed for as long as this runner lives. */
  readonly alwaysAllowed = new Set<string>();
  /** When the board was last seen rewound by git. */
  rewoundAt = 0;
  private readonly controller = new AbortController();
  /** One for each model of a client, since a model may have a limit of its own, or not exist. */
  private readonly breakers = new Map<string | null, Breaker>();
  private readonly shownUntil = new Map<string, number>();
  private readonly toldAt = new Map<string, number>();

  constructor(
    readonly session: Session,
    readonly options: RunOptions,
    /** Undefined without worktrees. */
    readonly plan: WorkPlan | undefined,
  ) {
    this.signal = AbortSignal.any([options.signal, this.controller.signal]);
    this.budget = new Budget(options.budgets ?? {});
  }

  get landing(): LandMode {
    return this.options.team?.land ?? 'review';
  }

  waitForBoard(thrown: unknown): void {
    const { message, reason } = toBoardError(thrown);
    if (thrown instanceof Rewind) this.rewoundAt = Date.now();
    this.tell('waiting', `Waiting for the board. ${message}${thrown instanceof Rewind ? ` ${reason}` : ''}`);
  }

  get allBreakers(): Breaker[] {
    return [...this.breakers.values()];
  }

  get notices(): string[] {
    for (const [message, until] of this.shownUntil) if (until < Date.now()) this.shownUntil.delete(message);
    return [...this.shownUntil.keys()];
  }

  breakerOf(client: RunnableClient | null): Breaker {
    const name = client && agentText(client);
    const breaker =
      this.breakers.get(name) ?? new Breaker(name, (pause) => this.options.onEvent({ kind: 'pause', ...pause }));
    this.breakers.set(name, breaker);
    return breaker;
  }

  stop(): void {
    this.controller.abort();
  }

  /** What is tried again and again is said only now and then. */
  tell(kind: 'waiting' | 'warning', trouble: string | BoardError): void {
    const message = typeof trouble === 'string' ? trouble : `${trouble.message} ${trouble.reason}`;
    this.shownUntil.set(message, Date.now() + SHOWN_MS[kind]);
    if (Date.now() - (this.toldAt.get(message) ?? 0) < REPEAT_AFTER_MS) return;
    this.toldAt.set(message, Date.now());
    this.options.onEvent({ kind, message });
  }

  /** For what stays so as long as the runner lives. */
  tellOnce(message: string): void {
    if (!this.toldAt.has(message)) this.tell('warning', message);
  }

  /** Waits out a board that is away or busy, until the runner is stopped. */
  async patiently<T>(step: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await step();
      } catch (thrown) {
        if (!isPassing(thrown) || this.signal.aborted) throw thrown;
        this.waitForBoard(thrown);
        await sleep(RETRY_MS);
      }
    }
  }
}
