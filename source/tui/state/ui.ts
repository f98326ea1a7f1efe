import type { Board } from '../../model/board.ts';
import { toBoardError } from '../../model/errors.ts';
import type { UndoStep } from '../../operations/editing/undo.ts';
import type { Unsent } from '../../operations/editing/unsent.ts';
import type { Session } from '../../operations/session.ts';
import type { Form } from '../dialogs/state.ts';
import type { Mouse, Rgb } from '../terminal/parse-input.ts';
import type { Program } from '../terminal/program.ts';
import type { Notice, State } from './state.ts';

/** What the board needs of the terminal and the process around it. */
export type Host = {
  quit: () => void;
  stop: () => void;
  redraw: () => void;
  notify: (message: string) => void;
  setTitle: (title: string) => void;
  setBackground: (color: Rgb) => void;
  point: (mouse: Mouse) => void;
  openEditor: (path: string, line: number | null, folder?: string) => Promise<void>;
  runProgram: (program: Program) => Promise<void>;
};

type Action = (ui: Ui) => void | Promise<void>;

const NOTICE_MILLISECONDS = 6000;

export function describeError(error: unknown): string {
  const { message, reason } = toBoardError(error);
  return `${message} ${reason}`;
}

/** Holds the state, and runs actions one at a time, so that each of several fast keys sees what the last one did. */
export class Ui {
  /** With `landedId` the change is that task's landing, which only a revert takes back. */
  undoStack: Array<{ label: string; steps: UndoStep[]; landedId?: number }> = [];
  /** The forms that were typed in and not saved, open or closed, by their titles. One that is being saved has a symbol. */
  readonly drafts = new Map<string | symbol, Form>();
  /** What was left unsent on the boards that were open before this one. */
  leftBehind: string[] = [];
  /** Text from an earlier run that waits for its form to be opened. */
  restored: Unsent[] = [];
  /** Writes the open board's unsent text to disk. */
  keepUnsent: ((isLast: boolean) => void) | undefined;
  session: Session | undefined;
  /** The newest board that was read, which may be ahead of the one in the state. */
  latestBoard: Board | undefined;
  stopFollowing: (() => void) | undefined;
  /** Aborted when this board is left, for another or for good. */
  leaving = new AbortController();
  /** The turn of the last key or click. */
  inputTurn = 0;
  /** The last write that is still going on. The next one starts after it. */
  pendingWrite: Promise<unknown> | undefined;
  /** Goes up with each action. If it has changed during one, that action stepped aside and others ran meanwhile. */
  turn = 0;
  readonly #listeners = new Set<() => void>();
  #shown: State;
  #isClosed = false;
  #queue = Promise.resolve();
  #endTurn = (): void => {};
  #frame: NodeJS.Immediate | undefined;

  /** `settle` follows every action, before its result is shown. */
  constructor(
    public state: State,
    readonly host: Host,
    private readonly settle: Action,
  ) {
    this.#shown = state;
  }

  update(changes: Partial<State>): void {
    this.state = { ...this.state, ...changes };
  }

  /** Shows a message until the next key. Unless it is an error, it also goes after a few seconds. */
  say(text: string, tone: Notice['tone'] = 'good'): void {
    const notice = { text, tone };
    this.update({ notice });
    if (tone === 'danger') return;
    const fade = (): void => {
      if (this.state.notice === notice) this.update({ notice: undefined });
    };
    setTimeout(() => this.run(fade), NOTICE_MILLISECONDS).unref();
  }

  async run(action: Action): Promise<void> {
    await this.#takeTurn();
    for (const step of [action, this.settle]) {
      try {
        if (!this.#isClosed) await step(this);
      } catch (error) {
        this.say(describeError(error), 'danger');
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
    this.stopFollowing?.();
    this.leaving.abort();
    this.keepUnsent?.(true);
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
