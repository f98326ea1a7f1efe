// Takes the terminal over and gives it back, whatever happens in between.
import fs from 'node:fs';
import { safeLine, safeText } from '../../text/escape.ts';
import { Screen } from './screen.ts';

// The title is saved, then come the alternate screen, no autowrap, bracketed paste and a hidden cursor.
const ENTER = '\x1b[22;0t\x1b[?1049h\x1b[?7l\x1b[?2004h\x1b[?25l';
const LEAVE = '\x1b[0m\x1b[?25h\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[23;0t';
const MOUSE_ON = '\x1b[?1000h\x1b[?1006h';
const MOUSE_OFF = '\x1b[?1006l\x1b[?1000l';
const ASK_BACKGROUND = '\x1b]11;?\x1b\\';

type TerminalPreferences = { mouse: boolean; bell: boolean; notifications: boolean };

export class Terminal {
  readonly screen = new Screen(process.stdout, { depth: colorDepth() });
  #isHeld = false;
  #isLent = false;
  #isClosed = false;
  #title = '';
  #preferences: TerminalPreferences = { mouse: false, bell: false, notifications: false };

  open(): void {
    // Node prints a crash after these two, so its message lands on the normal screen.
    process.on('uncaughtExceptionMonitor', this.#release).on('exit', this.#release);
    process.on('SIGTSTP', this.stop).on('SIGCONT', this.#continue);
    this.#hold();
    process.stdout.write(ASK_BACKGROUND);
  }

  get isLent(): boolean {
    return this.#isLent;
  }

  close(): void {
    this.#isClosed = true;
    this.#release();
    process.off('uncaughtExceptionMonitor', this.#release).off('exit', this.#release);
    process.off('SIGTSTP', this.stop).off('SIGCONT', this.#continue);
  }

  /** Leaves a last word on the normal screen when the process ends, even if it crashes. */
  printAtExit(text: () => string): void {
    process.once('exit', () => process.stdout.write(safeText(text())));
  }

  /** Lends the terminal to another program. */
  async suspendTerminal(run: () => Promise<void>): Promise<void> {
    this.#release();
    this.#isLent = true;
    try {
      await run();
    } finally {
      this.#isLent = false;
      this.#continue();
    }
  }

  /** Ctrl-Z. The whole job stops, since a shell takes the terminal back only when `npx` or the like has too. */
  readonly stop = (): void => {
    if (process.platform === 'win32') return;
    this.#release();
    process.off('SIGTSTP', this.stop);
    process.kill(0, 'SIGTSTP');
    // This runs after `fg`, or at once if there is no shell to return to.
    process.on('SIGTSTP', this.stop);
    this.#continue();
  };

  setPreferences(preferences: TerminalPreferences): void {
    this.#preferences = preferences;
    if (this.#isHeld && preferences.mouse) process.stdout.write(MOUSE_ON);
  }

  setTitle(title: string): void {
    if (title === this.#title) return;
    this.#title = title;
    if (this.#isHeld) this.#writeTitle();
  }

  notify(message: string): void {
    if (this.#preferences.bell) process.stdout.write('\x07');
    if (this.#preferences.notifications) process.stdout.write(`\x1b]9;${safeLine(message)}\x1b\\`);
  }

  readonly #continue = (): void => {
    if (this.#isLent || this.#isClosed) return;
    this.#hold();
    // A stopped process is not told of a resize, and Node reads the size only on this signal.
    if (process.platform !== 'win32') process.kill(process.pid, 'SIGWINCH');
  };

  #writeTitle(): void {
    if (this.#title) process.stdout.write(`\x1b]2;${safeLine(this.#title)}\x1b\\`);
  }

  #hold(): void {
    if (this.#isHeld) return;
    this.#isHeld = true;
    process.stdin.setRawMode(true).resume();
    process.stdout.write(ENTER + (this.#preferences.mouse ? MOUSE_ON : ''));
    this.#writeTitle();
    this.screen.setActive(true);
  }

  readonly #release = (): void => {
    if (!this.#isHeld) return;
    this.#isHeld = false;
    this.screen.setActive(false);
    try {
      // Paused, or Node would take the keys meant for the editor.
      process.stdin.pause();
      fs.writeSync(process.stdout.fd, MOUSE_OFF + LEAVE);
      process.stdin.setRawMode(false);
    } catch {
      // The terminal has hung up, so there is nothing left to restore.
    }
  };
}

/** Node takes `CI` to mean a log without colours, but this is a terminal. */
function colorDepth(): number {
  const { CI: _, ...environment } = process.env;
  return process.stdout.getColorDepth(environment);
}
