/** Holds a state, and runs actions one at a time, so that each of several fast keys sees what the last one did. */
export abstract class ActionQueue<State extends object> {
  /** Goes up with each action. If it has changed during one, that action stepped aside and others ran meanwhile. */
  turn = 0;
  readonly #listeners = new Set<() => void>();
  #shown: State;
  #isClosed = false;
  #queue = Promise.resolve();
  #endTurn = (): void => {};
  #frame: NodeJS.Immediate | undefined;

  constructor(public state: State) {
    this.#shown = state;
  }

  /** Follows every action, before its result is shown. */
  protected abstract settle(): void | Promise<void>;
  protected abstract report(error: unknown): void;

  update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
  }

  async run(action: (queue: this) => void | Promise<void>): Promise<void> {
    await this.#takeTurn();
    for (const step of [action, () => this.settle()]) {
      try {
        if (!this.#isClosed) await step(this);
      } catch (error) {
        this.report(error);
      }
    }
    this.#show();
    this.#endTurn();
  }

  /** For an action: lets other actions run until `work` is done, and then waits for a turn to go on. */
  async stepAside<Result>(work: Promise<Result>): Promise<Result> {
    this.#endTurn();
    this.run(() => {});
    try {
      return await work;
    } finally {
      await this.#takeTurn();
    }
  }

  async #takeTurn(): Promise<void> {
    const earlier = this.#queue;
    let endTurn = (): void => {};
    this.#queue = new Promise((resolve) => {
      endTurn = resolve;
    });
    await earlier;
    this.#endTurn = endTurn;
    this.turn++;
  }

  /** Keys that were typed after the one that quit do nothing. */
  close(): void {
    this.#isClosed = true;
  }

  readonly snapshot = (): State => this.#shown;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  /** Keys that arrived together share one frame. */
  #show(): void {
    this.#shown = this.state;
    this.#frame ??= setImmediate(() => {
      this.#frame = undefined;
      for (const listener of this.#listeners) listener();
    });
  }
}
