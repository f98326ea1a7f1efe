import type { BoardError } from '../model/errors.ts';
import type { Call } from './call.ts';

export type Flag = {
  help: string;
  /** What the value is called in help. A flag without one is a switch. */
  value?: string;
  choices?: readonly string[];
  isRepeatable?: boolean;
  /** Also takes `-` for stdin, and has a `--…-file` twin. */
  isLongText?: boolean;
  /** Also has a `--no-…` form. */
  isNegatable?: boolean;
};

/** What a command gives back. With neither `json` nor `text` it has printed all it wants to. */
export type Reply = {
  json?: unknown;
  /** Called only without --json, so that what text needs is loaded only then. Must make users' text safe. */
  text?: () => string | Promise<string>;
  exitCode?: number;
  /** Nothing was printed and nothing is pending, so the process can skip its orderly shutdown. */
  exitsAtOnce?: boolean;
};

export type Runner = {
  run: (call: Call) => Promise<Reply>;
  /** For a command that must answer in its own way even when it is called wrongly. */
  onUsageError?: (error: BoardError, argv: string[]) => Promise<Reply>;
};

export type Command = {
  /** One word, or two for a member of a family: `ac add`. */
  name: string;
  /** As in `ID [CHOICE]`: brackets mean optional, and `…` any number more. ID is a task, EPIC an epic. */
  args?: string;
  summary: string;
  /** More for its help page. */
  details?: string;
  flags?: Record<string, Flag>;
  examples: string[];
  /** The shape of its JSON. */
  output: string;
  load: () => Promise<Runner>;
};

export type CommandGroup = { title: string; commands: Command[] };
