import { fstatSync } from 'node:fs';
import path from 'node:path';
import { resolveActor, withApproval } from '../clients/actor.ts';
import { BOARD_FOLDER } from '../model/board.ts';
import { BoardError } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import { parseAgentState, parseConditionId, parseLane, parseParty, parseTaskId } from '../model/requests/spelling.ts';
import type { AgentState, Lane, Party } from '../model/task.ts';
import { locateBoard } from '../operations/boards/locate.ts';
import type { Session } from '../operations/session.ts';
import { syncIfDue } from '../operations/sync/background.ts';
import { shorten } from '../text/length.ts';
import { withCommas } from '../text/numbers.ts';
import type { Flag, Flags, GlobalFlags, NameOf, NoFlags, ValuesOf } from './flags.ts';
import { tell } from './output.ts';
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
function itemsOf(words: string[]): string[] {
  return words.flatMap((word) => word.match(/[^\s,]+/g) ?? word);
}

const RANGE = /^(#?\d+)[-–](#?\d+)$/;

/** `3`, `3,4` or `3-5`, in any mix. */
export function taskIdsOf(words: string[]): number[] {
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
function hasTypedLineBreak(text: string): boolean {
  return !text.includes('\n') && text.replace(/`[^`]*`/g, '').includes('\\n');
}

/** An agent's stdin is mostly a pipe, and then the terminal's module need not be loaded. */
const isTyping = async (): Promise<boolean> => fstatSync(0).isCharacterDevice() && (await import('node:tty')).isatty(0);

function refuseTogether(given: Parsed['flags'], first: string, second: string): void {
  if (given.has(first) && given.has(second))
    throw usageError(`--${first} and --${second} don't go together.`, 'Keep one of them.');
}

function flagValue(given: Parsed['flags'], name: string, { value, isRepeatable, isNegatable }: Flag): unknown {
  if (value) return isRepeatable ? (given.get(name) ?? []) : given.get(name)?.[0];
  if (!isNegatable) return given.has(name);
  refuseTogether(given, name, `no-${name}`);
  return given.has(name) || (given.has(`no-${name}`) ? false : undefined);
}

/** One run of a command: its arguments and flags, and the board and actor that they name. */
export class Call<F extends Flags = NoFlags> {
  readonly args: string[];
  /** Those of `args` that came after `--`. */
  readonly words: string[];
  readonly flags: ValuesOf<F> & ValuesOf<GlobalFlags>;
  private readonly given: Parsed['flags'];

  constructor({ args, flags: given, known, afterDashes }: Parsed) {
    const values = [...known].map(([name, flag]) => [name, flagValue(given, name, flag)]);
    this.args = args;
    this.words = args.slice(args.length - afterDashes);
    this.flags = Object.fromEntries(values);
    this.given = given;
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

  /** All the arguments. */
  get taskIds(): number[] {
    return taskIdsOf(this.args);
  }

  /** Whether the command line has the flag, in any of its forms. */
  has(flag: NameOf<F> | keyof GlobalFlags): boolean {
    return [flag, `no-${flag}`, `${flag}-file`].some((form) => this.given.has(form));
  }

  private first(flag: string): string | undefined {
    return this.given.get(flag)?.[0];
  }

  wholeNumber(flag: NameOf<F, { value: string }>, least: number, most: number): number | undefined {
    const text = this.first(flag);
    if (text === undefined) return undefined;
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw usageError(
      `--${flag} can't be "${shorten(text, 40)}".`,
      `Give a whole number from ${least} to ${withCommas(most)}.`,
    );
  }

  seconds(flag: NameOf<F, { value: string }>): number | undefined {
    return this.wholeNumber(flag, 1, LIMITS.timeoutSeconds);
  }

  /** From the flag itself, from stdin for `-`, or from the flag's `-file` twin. */
  async longText(flag: NameOf<F, { isLongText: true }>): Promise<string | undefined> {
    refuseTogether(this.given, flag, `${flag}-file`);
    const file = this.first(`${flag}-file`) ?? (this.first(flag) === '-' ? '-' : undefined);
    if (file !== undefined) return (await import('./long-text.ts')).readLongText(file, flag);
    const text = this.first(flag);
    if (text && hasTypedLineBreak(text) && !flag.endsWith('-json'))
      this.hint(
        `\\n in --${flag} is kept as typed. For a line break, write $'one\\ntwo', or use --${flag} - and stdin.`,
      );
    return text;
  }

  /** For input that is taken as typed, but was probably meant otherwise. JSON shows what was stored by itself. */
  hint(message: string): void {
    if (!this.flags.json) tell(message);
  }

  /**
   * Like `longText`, for a text that replaces another. Nothing from stdin or a file is most often a command that
   * failed earlier in the pipe, so it never erases: it is refused, or ignored if there is nothing to erase.
   */
  async replacingText(
    flag: NameOf<F, { isLongText: true }>,
    hasOldText: () => Promise<boolean>,
  ): Promise<string | undefined> {
    const text = await this.longText(flag);
    const isRead = this.given.has(`${flag}-file`) || this.first(flag) === '-';
    if (!isRead || text?.trim()) return text;
    if (!(await hasOldText())) return undefined;
    throw new BoardError(
      'invalid_value',
      `The text that was read for --${flag} is empty, and would erase what is there.`,
      `Check the command or the file that gave it. To clear the text, use --${flag} "". Nothing was changed.`,
    );
  }

  refuseTogether(first: NameOf<F>, second: NameOf<F>): void {
    refuseTogether(this.given, first, second);
  }

  /** The board. If it is synced and that is due, a sync starts in the background. */
  async root(): Promise<string> {
    const root = await this.locate();
    await syncIfDue(root);
    return root;
  }

  /** The same, for a command that must not use the network. */
  locate(cwd: string = this.cwd): Promise<string> {
    return locateBoard(cwd, { board: this.flags.board, project: this.flags.project });
  }

  /** The folder that gets `.agboard` when a command creates a board. */
  get newBoardFolder(): string {
    const chosen = path.resolve(this.cwd, this.flags.board ?? '.');
    return path.basename(chosen) === BOARD_FOLDER ? path.dirname(chosen) : chosen;
  }

  async actor(): Promise<Session['actor']> {
    const kind = (await isTyping()) ? 'human' : 'ai';
    return resolveActor({ actor: this.flags.actor, as: this.flags.as }, () => kind);
  }

  /** For a command that may put a shell command on the board. Typing that on a terminal approves it. */
  async typingSession(): Promise<Session> {
    return (await isTyping()) ? withApproval(await this.session()) : this.session();
  }

  async session(): Promise<Session> {
    return { actor: await this.actor(), root: await this.root(), isRepeatable: true };
  }
}

// Typed words to the model's values.

export const laneOf = (text: string): Lane => readValue(text, parseLane, 'lane', 'todo, doing or done');
export const stateOf = (text: string): AgentState =>
  readValue(text, parseAgentState, 'state', 'idle, running or pending');
export const assigneeOf = (text: string): Party => readValue(text, parseParty, 'assignee', 'ai or human');

export function conditionIdsOf(args: string[]): string[] {
  return itemsOf(args).map((text) => readValue(text, parseConditionId, 'condition ID', 'AC-2, or just 2'));
}

/** A label may hold a comma, so `a,b` stays one. */
export function labelsOf(call: Call<{ label: Flag & { isRepeatable: true } }>): string[] {
  const labels = call.flags.label;
  const joined = labels.find((label) => label.includes(','));
  if (joined) call.hint(`"${shorten(joined, 40)}" is one label. For several, repeat the flag: --label a --label b`);
  return labels;
}

export function conditionTextsOf(call: Call, texts: string[]): string[] {
  const joined = texts.find(hasTypedLineBreak);
  if (joined)
    call.hint(`"${shorten(joined, 40)}" is one condition, with \\n as typed. Give each of several by itself.`);
  return texts;
}

export function ifGiven<T>(text: string | undefined, read: (text: string) => T): T | undefined {
  return text === undefined ? undefined : read(text);
}
