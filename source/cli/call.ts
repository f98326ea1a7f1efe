import { fstatSync } from 'node:fs';
import path from 'node:path';
import { resolveActor, withApproval } from '../clients/actor.ts';
import { BOARD_FOLDER } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { parseTaskId } from '../model/requests/spelling.ts';
import { locateBoard } from '../operations/boards/locate.ts';
import type { Session } from '../operations/session.ts';
import { syncIfDue } from '../operations/sync/background.ts';
import { shorten } from '../text/length.ts';
import { withCommas } from '../text/numbers.ts';
import type { Entry } from './catalog.ts';
import type { Flag } from './command.ts';
import { tell } from './notices.ts';
import type { Parsed } from './parse.ts';

export function usageError(message: string, reason: string): BoardError {
  return new BoardError('invalid_argument', message, reason);
}

export function taskIdOf(text: string): number {
  const id = parseTaskId(text);
  if (id) return id;
  throw usageError(
    `"${shorten(text, 40)}" is not a task ID.`,
    "Give a number such as 12. In a shell, #12 needs quotes: '#12'.",
  );
}

/** One word of a command line may list several IDs: `3,4` or `"3 4"`. An empty word stays, to be refused. */
export function itemsOf(words: string[]): string[] {
  return words.flatMap((word) => word.match(/[^\s,]+/g) ?? word);
}

const RANGE = /^(#?\d+)[-–](#?\d+)$/;

/** `3`, `3,4` or `3-5`, in any mix. */
function taskIdsOf(words: string[]): number[] {
  const ids: number[] = [];
  for (const item of itemsOf(words)) {
    const [, from = item, to = item] = RANGE.exec(item) ?? [];
    const [first, last] = [taskIdOf(from), taskIdOf(to)];
    if (last < first) throw usageError(`The range ${item} runs backwards.`, `Write it as ${last}-${first}.`);
    if (ids.length + last - first >= LIMITS.tasks)
      throw usageError(`That is more than ${withCommas(LIMITS.tasks)} tasks.`, 'Check the ends of each range.');
    for (let id = first; id <= last; id++) ids.push(id);
  }
  return ids;
}

/** `expected` completes "Use …". */
export function readValue<T>(text: string, parse: (text: string) => T | undefined, what: string, expected: string): T {
  const value = parse(text);
  if (value !== undefined) return value;
  throw new BoardError('invalid_value', `"${shorten(text, 40)}" is not a valid ${what}.`, `Use ${expected}.`);
}

/** A backslash and an n, outside code, in a text that has no real line break. */
export function hasTypedLineBreak(text: string): boolean {
  return !text.includes('\n') && text.replace(/`[^`]*`/g, '').includes('\\n');
}

/** An agent's stdin is mostly a pipe, and then the terminal's module need not be loaded. */
const isTyping = async (): Promise<boolean> => fstatSync(0).isCharacterDevice() && (await import('node:tty')).isatty(0);

/** One run of a command: its arguments and flags, and the board and actor that they name. */
export class Call {
  readonly args: string[];
  private readonly flags: Parsed['flags'];

  constructor(
    { args, flags }: Parsed,
    readonly commands: Entry[],
  ) {
    this.args = args;
    this.flags = flags;
  }

  get cwd(): string {
    return process.cwd();
  }

  /** A required argument. The parser has checked that it is there. */
  arg(position: number): string {
    return this.args[position] ?? '';
  }

  /** The first argument. */
  get taskId(): number {
    return taskIdOf(this.arg(0));
  }

  /** The first argument, if it is written as a list or a range. */
  get severalTaskIds(): number[] | undefined {
    const word = this.arg(0).trim();
    return /[\s,]/.test(word) || RANGE.test(word) ? taskIdsOf([word]) : undefined;
  }

  has(flag: string): boolean {
    return this.flags.has(flag);
  }

  value(flag: string): string | undefined {
    return this.flags.get(flag)?.[0];
  }

  values(flag: string): string[] {
    return this.flags.get(flag) ?? [];
  }

  /** The values of a repeatable flag, or without one the arguments. */
  taskIds(flag?: string): number[] {
    return taskIdsOf(flag ? this.values(flag) : this.args);
  }

  /** True for `--flag`, false for `--no-flag`. */
  toggle(flag: string): boolean | undefined {
    this.refuseTogether(flag, `no-${flag}`);
    return this.has(flag) || (this.has(`no-${flag}`) ? false : undefined);
  }

  wholeNumber(flag: string, least: number, most: number): number | undefined {
    const text = this.value(flag);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw usageError(
      `--${flag} can't be "${shorten(text, 40)}".`,
      `Give a whole number from ${least} to ${withCommas(most)}.`,
    );
  }

  seconds(flag: string): number | undefined {
    return this.wholeNumber(flag, 1, LIMITS.timeoutSeconds);
  }

  /** From the flag itself, from stdin for `-`, or from the flag's `-file` twin. */
  async longText(flag: string): Promise<string | undefined> {
    this.refuseTogether(flag, `${flag}-file`);
    const file = this.value(`${flag}-file`) ?? (this.value(flag) === '-' ? '-' : undefined);
    if (file !== undefined) return (await import('./long-text.ts')).readLongText(file, flag);
    const text = this.value(flag);
    if (text && hasTypedLineBreak(text) && !flag.endsWith('-json'))
      this.hint(
        `\\n in --${flag} is kept as typed. For a line break, write $'one\\ntwo', or use --${flag} - and stdin.`,
      );
    return text;
  }

  /** For input that is taken as typed, but was probably meant otherwise. JSON shows what was stored by itself. */
  hint(message: string): void {
    if (!this.has('json')) tell(message);
  }

  /**
   * Like `longText`, for a text that replaces another. Nothing from stdin or a file is most often a command that
   * failed earlier in the pipe, so it never erases: it is refused, or ignored if there is nothing to erase.
   */
  async replacingText(flag: string, hasOldText: () => Promise<boolean>): Promise<string | undefined> {
    const text = await this.longText(flag);
    const isRead = this.has(`${flag}-file`) || this.value(flag) === '-';
    if (!isRead || text?.trim()) return text;
    if (!(await hasOldText())) return undefined;
    throw new BoardError(
      'invalid_value',
      `The text that was read for --${flag} is empty, and would erase what is there.`,
      `Check the command or the file that gave it. To clear the text, use --${flag} "". Nothing was changed.`,
    );
  }

  /** Whether the command line has any of these flags, in any of its forms. */
  hasAny(flags: Record<string, Flag>): boolean {
    return Object.keys(flags).some((flag) => this.has(flag) || this.has(`no-${flag}`) || this.has(`${flag}-file`));
  }

  refuseTogether(first: string, second: string): void {
    if (this.has(first) && this.has(second))
      throw usageError(`--${first} and --${second} don't go together.`, 'Keep one of them.');
  }

  /** The board. If it is synced and that is due, a sync starts in the background. */
  async root(): Promise<string> {
    const root = await this.locate();
    await syncIfDue(root);
    return root;
  }

  /** The same, for a command that must not use the network. */
  locate(cwd: string = this.cwd): Promise<string> {
    return locateBoard(cwd, { board: this.value('board'), project: this.value('project') });
  }

  /** The folder that gets `.agboard` when a command creates a board. */
  get newBoardFolder(): string {
    const chosen = path.resolve(this.cwd, this.value('board') ?? '.');
    return path.basename(chosen) === BOARD_FOLDER ? path.dirname(chosen) : chosen;
  }

  async actor(): Promise<Session['actor']> {
    const kind = (await isTyping()) ? 'human' : 'ai';
    return resolveActor({ actor: this.value('actor'), as: this.value('as') }, () => kind);
  }

  /** For a command that may put a shell command on the board. Typing that on a terminal approves it. */
  async typingSession(): Promise<Session> {
    return (await isTyping()) ? withApproval(await this.session()) : this.session();
  }

  async session(): Promise<Session> {
    return { actor: await this.actor(), root: await this.root(), isRepeatable: true };
  }
}
